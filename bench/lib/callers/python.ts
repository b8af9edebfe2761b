// What Pyright says each name in a folder refers to. judges.ts describes the result.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { npmInstalled, run } from "../harness.ts";

/** A client of the language server protocol that can only ask. */
function startServer(program, args) {
  const server = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"] });
  const waiting = new Map();
  const send = (message) => {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  };
  let pending = Buffer.alloc(0);
  server.stdout.on("data", (chunk) => {
    pending = Buffer.concat([pending, chunk]);
    for (;;) {
      const [head, length] = /^Content-Length: (\d+).*?\r\n\r\n/s.exec(pending.toString("latin1", 0, 200)) ?? [];
      if (!head || pending.length < head.length + Number(length)) return;
      const { id, method, result } = JSON.parse(pending.toString("utf8", head.length, head.length + Number(length)));
      pending = pending.subarray(head.length + Number(length));
      if (!method) waiting.get(id)(result);
      else if (id !== undefined) send({ id, result: null });
    }
  });
  const ask = (method, params) =>
    new Promise((resolve) => send({ id: waiting.set(waiting.size, resolve).size - 1, method, params }));
  return { ask, tell: (method, params) => send({ method, params }), stop: () => server.kill() };
}

async function startPyright(root) {
  const program = path.join(npmInstalled("pyright@1.1.407"), "pyright", "langserver.index.js");
  const { ask, tell, stop } = startServer(process.execPath, [program, "--stdio"]);
  const rootUri = pathToFileURL(root).href;
  await ask("initialize", {
    processId: process.pid,
    rootUri,
    workspaceFolders: [{ uri: rootUri, name: "" }],
    capabilities: {},
  });
  tell("initialized", {});
  tell("workspace/didChangeConfiguration", { settings: {} });
  const opened = new Set();
  async function definitionsAt({ file, line, column }) {
    const textDocument = { uri: pathToFileURL(path.join(root, file)).href };
    const open = () =>
      tell("textDocument/didOpen", {
        textDocument: {
          ...textDocument,
          languageId: "python",
          version: 1,
          text: readFileSync(path.join(root, file), "utf8"),
        },
      });
    if (!opened.has(file)) open();
    opened.add(file);
    const found = await ask("textDocument/definition", {
      textDocument,
      position: { line: line - 1, character: column },
    });
    return (found ?? []).map(
      ({ uri, range }) => `${path.relative(root, fileURLToPath(uri))}:${range.start.line + 1}:${range.start.character}`,
    );
  }
  return { definitionsAt, stop };
}

export async function judgeByPyright(root, files) {
  const script = fileURLToPath(new URL("names.py", import.meta.url));
  const read = JSON.parse(run("python3", [script, ...files], { cwd: root }));
  const [functions, classes, uses] = ["functions", "classes", "uses"].map((key) => read.flatMap((each) => each[key]));
  const { definitionsAt, stop } = await startPyright(root);
  const parents = new Map();
  for (const { id, bases } of classes) parents.set(id, (await Promise.all(bases.map(definitionsAt))).flat());
  const ancestorsOf = (place, depth = 0) =>
    (depth < 20 ? (parents.get(place) ?? []) : []).flatMap((parent) => [parent, ...ancestorsOf(parent, depth + 1)]);
  const idsOf = (name, owners) =>
    functions.filter((each) => each.name === name && owners.includes(each.owner)).map(({ id }) => id);
  const definitions = functions.map(({ place, name, owner }) => ({
    place,
    name,
    kind: parents.has(owner) ? "method" : "function",
    same: idsOf(name, [owner]),
    bases: idsOf(name, ancestorsOf(owner)),
  }));
  // A function may be imported under another name.
  const aliases = files.flatMap((file) => readFileSync(path.join(root, file), "utf8").match(/(?<=\bas )\w+/g) ?? []);
  const names = new Set(
    [...functions.map(({ name }) => name), ...aliases].filter((name) => name.length > 1 && !name.startsWith("__")),
  );
  const judged = [];
  for (const use of uses.filter(({ name }) => names.has(name)))
    judged.push({ place: `${use.file}:${use.line}`, name: use.name, targets: await definitionsAt(use) });
  stop();
  return { definitions, uses: judged };
}
