/** Reads MCP's stdio format, one JSON message a line, from the host or from a server. */
import type { Readable } from "node:stream";
import { isRecord } from "../system/values.ts";
import { UserError } from "../text/user-error.ts";
import { disguiseNumbersInMessage } from "./exact-numbers.ts";

const MAX_MESSAGE_MEGABYTES = 64;

function parseMessage(line: string): unknown {
  try {
    return JSON.parse(disguiseNumbersInMessage(line));
  } catch {
    // Many servers print a banner or log lines to stdout.
    return undefined;
  }
}

/** Gives each message in a tick of its own: the SDK handles notifications a tick late, and would drop a call's last progress. */
export async function* readMessages(stream: Readable): AsyncGenerator<Record<string, unknown>> {
  let pending = "";
  for await (const text of stream.setEncoding("utf8")) {
    const lines: string[] = text.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? "";
    for (const message of lines.map(parseMessage)) if (isRecord(message)) yield message;
    if (pending.length > MAX_MESSAGE_MEGABYTES * 1024 ** 2) {
      throw new UserError(`sent a message over ${MAX_MESSAGE_MEGABYTES} MB`);
    }
  }
}
