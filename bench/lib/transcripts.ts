// Long transcripts in the neutral format, for measuring speed.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { loadLogs } from "../../test/support/logs.ts";
import { REPO } from "./harness.ts";

export const numbered = (lines) => lines.map((line, index) => `${index + 1}\t${line}`).join("\n");

/** This project's own source, as `[path, lines]`. */
export function ownSources() {
  const names = readdirSync(path.join(REPO, "src"), { recursive: true }).filter((name) => name.endsWith(".ts"));
  return names.sort().map((name) => [`src/${name}`, readFileSync(path.join(REPO, "src", name), "utf8").split("\n")]);
}

/** Turns that each read a file, edit it, read it again, and run a recorded command. Nothing is ever compacted. */
export function* generatedEvents() {
  const [sources, logs] = [ownSources(), loadLogs().filter(({ bytes }) => bytes.length < 30_000)];
  for (let turn = 0; ; turn++) {
    const [[file, lines], log] = [sources[turn % sources.length], logs[turn % logs.length]];
    const call = (step, tool, args, output, more) => ({
      kind: "tool",
      request: turn * 5 + step,
      tool,
      name: tool,
      args,
      output,
      ...more,
    });
    yield { kind: "user", text: `Look at ${file}.` };
    yield call(0, "read", { path: file }, numbered(lines));
    yield call(1, "edit", { path: file, oldText: lines[1], newText: `// ${turn}` }, "Done.");
    yield call(2, "read", { path: file }, numbered(lines.with(1, `// ${turn}`)));
    yield call(3, "shell", { command: log.command }, log.bytes.toString(), { exit: log.exit });
    yield { kind: "assistant", request: turn * 5 + 4, text: "That is done." };
  }
}

/** The recorded conversations in `folder`, over and over, with a compaction between each two. */
export function* recordedEvents(folder) {
  const conversations = readdirSync(folder)
    .filter((name) => name.endsWith(".jsonl.br"))
    .map((name) =>
      brotliDecompressSync(readFileSync(path.join(folder, name)))
        .toString()
        .trim()
        .split("\n")
        .slice(1)
        .map((line) => JSON.parse(line)),
    );
  for (let first = 0; ; ) {
    for (const events of conversations) {
      yield { kind: "user", compaction: true, text: "Another task." };
      for (const event of events) yield event.kind === "user" ? event : { ...event, request: first + event.request };
      first += events.findLast(({ request }) => request !== undefined).request + 1;
    }
  }
}

export function transcriptOf(events, bytes) {
  const lines = [JSON.stringify({ host: "claude-code" })];
  let size = 0;
  for (const event of events) {
    size += lines[lines.push(JSON.stringify(event)) - 1].length;
    if (size >= bytes) break;
  }
  return `${lines.join("\n")}\n`;
}
