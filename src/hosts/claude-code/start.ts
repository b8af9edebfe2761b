/**
 * Starts the hook from V8's compiled code, kept in the state folder. Compiling the hook anew takes longer than
 * running it, and Node 20 has no compile cache of its own.
 */
import { existsSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { Script } from "node:vm";
import { statePath, writeStateFile } from "../../store/state.ts";

const RESAVED_SHARE = 0.1;

const file = path.join(__dirname, "claude-hook-main.cjs");
const { size, mtimeMs } = statSync(file);
// V8 checks its own version and the source's length, but not the source itself.
const cache = statePath("compiled", `${process.version}-${size}-${Math.round(mtimeMs)}`);
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(`(function (require) {${readFileSync(file, "utf8")}\n})`, { filename: file, cachedData });
script.runInThisContext()(require);

// Only functions that have run are compiled, so now and then the code is saved again with those that calls added.
process.on("exit", () => {
  if (cachedData && !script.cachedDataRejected && Math.random() > RESAVED_SHARE) return;
  try {
    writeStateFile(cache, script.createCachedData());
  } catch {
    // The next start compiles again.
  }
});
