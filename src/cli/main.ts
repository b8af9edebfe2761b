#!/usr/bin/env node
/** The `thresh` command. A host waits for `serve` to start, so without flags it skips the option parser. */

// Zod would generate code for each of the SDK's schemas, which costs more than it saves on our few messages.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });

const words = process.argv.slice(2);
const isPlainServe = words.length === 0 ? !process.stdin.isTTY : words.join(" ") === "serve";
if (isPlainServe) {
  await (await import("../mcp/server.ts")).serve({ exec: true, search: false });
} else {
  // `thresh skeleton src | head` closes the pipe early, which is no error.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  await (await import("./program.ts")).runCommandLine(words);
}

export {};
