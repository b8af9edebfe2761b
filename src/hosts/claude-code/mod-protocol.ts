/**
 * What the plugin's mod and its child process say to each other, a JSON line each way. A mod has no Node, so it only
 * relays. The plugin and the `thresh` command are installed apart, so fields may be added here but never changed.
 */

/** A block of a message in the Anthropic API's form, as far as it is used. */
export interface Block {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: unknown;
  tool_use_id?: string;
  content?: string | Block[];
  is_error?: boolean;
  thinking?: string;
  signature?: string;
  data?: string;
}

export interface ApiMessage {
  role: string;
  content: Block[];
}

/** Whose context is meant. Subagents share their parent's session. */
export interface AgentAddress {
  session: string;
  agent?: string;
}

export interface ResultQuestion extends AgentAddress {
  block: Block;
  tool: string;
  args: unknown;
  /** The tool's own record of the result. */
  response: unknown;
  cwd: string;
  /** The names of Thresh's tools that this agent is offered. */
  offered: string[];
}

export interface ModExchanges {
  start: { question: { project: string }; answer: { deferTools: string[] } };
  /** A request is about to go out. `history` is sent whenever it is not what the child has been told. */
  request: { question: AgentAddress & { history?: ApiMessage[] }; answer: object };
  usage: { question: AgentAddress & { usage: unknown }; answer: object };
  /** `notes` go beside the result. */
  result: { question: ResultQuestion; answer: { text?: string; notes?: string } };
  /** A turn has completed. The answer has the text for each result to clear, by its call's id. */
  plan: {
    question: AgentAddress & { history: ApiMessage[]; offered: string[]; windowTokens: number };
    answer: { texts: Record<string, string> };
  };
  /** The host has carried the last plan out. */
  cleared: { question: AgentAddress; answer: object };
  /** A compaction has kept these results. The answer has the whole text of those that held pointers. */
  compacted: { question: AgentAddress & { kept: Record<string, string> }; answer: { texts: Record<string, string> } };
  /** The mod itself failed. */
  fault: { question: { step: string }; answer: object };
}

export type ModQuestion = {
  [Kind in keyof ModExchanges]: { kind: Kind } & ModExchanges[Kind]["question"];
}[keyof ModExchanges];
