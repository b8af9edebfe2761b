/** The proxy's stdio towards the host. Unlike the SDK's own transport, it keeps numbers as they were written. */
import type { Readable, Writable } from "node:stream";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { type JSONRPCMessage, JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../text/user-error.ts";
import { stringifyExactly } from "../exact-numbers.ts";
import { readMessages } from "../read-messages.ts";

export class HostTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #input: Readable;
  readonly #output: Writable;

  constructor(input: Readable = process.stdin, output: Writable = process.stdout) {
    this.#input = input;
    this.#output = output;
  }

  async start(): Promise<void> {
    this.#read().catch((error) => {
      console.error(`thresh proxy: the host's input failed: ${messageOf(error)}`);
      return this.close();
    });
  }

  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve) => this.#output.write(`${stringifyExactly(message)}\n`, () => resolve()));
  }

  async close(): Promise<void> {
    this.onclose?.();
  }

  async #read(): Promise<void> {
    for await (const message of readMessages(this.#input)) {
      const { data } = JSONRPCMessageSchema.safeParse(message);
      if (data) this.onmessage?.(data);
    }
  }
}
