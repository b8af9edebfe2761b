/** Serves over stdio for exactly as long as the client is there. */
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";

/** Runs `cleanUp` and exits when stdin or stdout closes, or on a signal: hosts differ in which they send. */
export async function serveStdio(
  server: Server,
  cleanUp: () => Promise<void>,
  transport: Transport = new StdioServerTransport(),
): Promise<void> {
  // Stdout carries protocol only, whatever a library decides to print.
  globalThis.console = new console.Console(process.stderr);
  let isStopping = false;
  const stop = () => {
    if (isStopping) return;
    isStopping = true;
    void cleanUp().finally(() => process.exit(0));
  };
  process.stdin.on("end", stop).on("close", stop).on("error", stop);
  process.stdout.on("error", stop);
  process.stderr.on("error", () => {});
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
  server.onclose = stop;
  await server.connect(transport);
}
