/** What a tool answers, and what the ledger needs to know about it. */
export interface Reply {
  text: string;
  /** The text that the host would have shown without Thresh. Absent: no saving is claimed. */
  baseline?: string;
  /** Files that this reply spares the agent from reading. Each version of a file is booked once a session. */
  sparedReads?: { file: string; text: string }[];
  /** What the command line exits with. Absent: 0. */
  exitCode?: number;
}
