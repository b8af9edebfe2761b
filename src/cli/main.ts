#!/usr/bin/env node
/** The `thresh` command. A host waits for `serve` and for `hook`, so in their usual forms they skip the option parser. */

// Zod would generate code for each of the SDK's schemas, which costs more than it saves on our few messages.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });

const words = process.argv.slice(2);
const [serving, flag, hostName] = /^serve(?: --(host|plugin) ([\w-]+))?$/.exec(words.join(" ")) ?? [];
const isPlainServe = words.length === 0 ? !process.stdin.isTTY : serving !== undefined;
const isPlainHook = /^hook [\w-]+(?: --mod)?$/.test(words.join(" "));
const hookHost = isPlainHook
  ? (await import("../hosts/list.ts")).HOSTS.find(({ name }) => name === words[1])
  : undefined;
if (hookHost?.runHook) {
  await hookHost.runHook({ mod: words.length > 2 });
} else if (isPlainServe) {
  await (await import("../mcp/server.ts")).serve({ exec: true, search: false, ...(flag && { [flag]: hostName }) });
} else {
  // `thresh skeleton src | head` closes the pipe early, which is no error.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  await (await import("./program.ts")).runCommandLine(words);
}

export {};
