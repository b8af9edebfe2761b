/** What `thresh index status`, `update`, `rebuild` and `clear` do. */
import { hasRuntime, INSTALL_ADVICE } from "../search/embeddings/add-on.ts";
import { INDEX_NAMES } from "../search/index/kinds.ts";
import { indexFolderOf, removeIndex, storedBytesOf } from "../search/index/store.ts";
import { ProjectIndex, rootsOf, sharedEmbedder } from "../search/project-index.ts";
import type { Settings } from "../system/settings.ts";
import { UserError } from "../text/user-error.ts";
import { formatBytes, formatCount, plural } from "../text/words.ts";
import { openProject, type ProjectFlags } from "../tools/project.ts";

const BAR_CELLS = 30;
/** A log gets a line now and then, where a terminal's bar is drawn over. */
const REDRAW_MS = process.stderr.isTTY ? 100 : 2000;
const MAX_NAMED_FILES = 3;

async function showProgress(
  label: string,
  total: number,
  countLeft: () => number | Promise<number>,
  work?: Promise<unknown>,
) {
  const draw = async () => {
    const done = total - (await countLeft());
    const bar = "#".repeat(Math.floor((BAR_CELLS * done) / total)).padEnd(BAR_CELLS, "-");
    const line = `${label} [${bar}] ${formatCount(done)}/${formatCount(total)} files`;
    process.stderr.write(process.stderr.isTTY ? `\r${line}` : `${line}\n`);
  };
  if (!work || total === 0) return void (await work);
  const timer = setInterval(draw, REDRAW_MS);
  await work.finally(() => clearInterval(timer));
  await draw();
  if (process.stderr.isTTY) process.stderr.write("\n");
}

async function describeEmbeddings(project: ProjectIndex, settings: Settings): Promise<string> {
  if (!settings.search.embeddings) return `off (to turn them on, ${INSTALL_ADVICE})`;
  if (!hasRuntime()) return `on, but the add-on is not installed (${INSTALL_ADVICE})`;
  const total = project.files().length;
  return `${formatCount(total - (await project.filesWithoutVectors()).length)} of ${plural(total, "file")} ready`;
}

async function printStatus(project: ProjectIndex, settings: Settings): Promise<void> {
  const files = project.sets.flatMap((set) => [...set.byName.values()]);
  const rows = project.sets.flatMap(({ root }) => [
    ["root", root],
    ["stored", `${formatBytes(storedBytesOf(root))} in ${indexFolderOf(root)}`],
  ]);
  const waiting = `${plural(project.waitingCount, "file")} to index, which the next search or \`thresh index update\` does`;
  const state = files.length === 0 ? "not built" : "out of date";
  rows.push(["state", project.waitingCount === 0 ? "up to date" : `${state}: ${waiting}`]);
  for (const index of INDEX_NAMES) {
    const entries = files.map(({ entry }) => entry).filter((entry) => entry.index === index && !entry.skipped);
    const chunks = entries.reduce((sum, { chunkCount }) => sum + chunkCount, 0);
    rows.push([index, `${plural(entries.length, "file")}, ${plural(chunks, "chunk")}`]);
  }
  for (const reason of new Set(files.flatMap(({ entry }) => entry.skipped ?? []).sort())) {
    const names = files
      .filter(({ entry }) => entry.skipped === reason)
      .map(({ name }) => name)
      .sort();
    const named = [...names.slice(0, MAX_NAMED_FILES), ...(names.length > MAX_NAMED_FILES ? ["…"] : [])];
    rows.push(["skipped", `${plural(names.length, "file")}, ${reason}: ${named.join(", ")}`]);
  }
  rows.push(["embeddings", await describeEmbeddings(project, settings)]);
  console.log(rows.map(([label = "", text]) => `${label.padEnd(11)}${text}`).join("\n"));
}

async function update(project: ProjectIndex, settings: Settings): Promise<void> {
  await showProgress("words  ", project.waitingCount, () => project.waitingCount, project.updateWords());
  if (project.writeProblem) {
    throw new UserError(
      `The index could not be saved (${project.writeProblem}). Set THRESH_STATE_DIR to a folder that can be written.`,
    );
  }
  if (!settings.search.embeddings || !hasRuntime()) return;
  const countLeft = async () => (await project.filesWithoutVectors()).length;
  const model = await sharedEmbedder();
  await showProgress("vectors", await countLeft(), countLeft, project.updateVectors(model));
}

export async function runIndexCommand(action: string, flags: ProjectFlags): Promise<void> {
  const { workspace, settings } = await openProject(flags, { from: process.cwd() });
  if (action === "clear" || action === "rebuild") rootsOf(workspace).forEach(removeIndex);
  if (action === "clear") return console.log(`Cleared the index of ${rootsOf(workspace).join(", ")}.`);
  const project = new ProjectIndex(workspace);
  await project.check();
  if (action !== "status") await update(project, settings);
  await printStatus(project, settings);
}
