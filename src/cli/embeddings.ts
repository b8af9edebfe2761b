/** `thresh embeddings install` and `remove`: the add-on, and the user's setting that turns it on. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { removeValue, setValue } from "../hosts/install/jsonc-edit.ts";
import {
  addOnPath,
  hasModel,
  hasRuntime,
  installRuntime,
  MODEL,
  RUNTIME,
  removeAddOn,
} from "../search/embeddings/add-on.ts";
import { openEmbedder } from "../search/embeddings/embedder.ts";
import { loadSettings, userSettingsPath } from "../system/settings.ts";
import { decodeText } from "../text/decode.ts";

const SETTING = ["search", "embeddings"];

function editUserSettings(edit: (text: string) => string): void {
  const file = userSettingsPath();
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, edit(existsSync(file) ? decodeText(readFileSync(file)) : ""));
}

async function runModel(): Promise<void> {
  const embedder = await openEmbedder();
  await embedder.embed(["ready"]).finally(() => embedder.close());
}

export async function installEmbeddings(): Promise<void> {
  const { search } = await loadSettings();
  if (hasRuntime() && hasModel()) await runModel().catch(removeAddOn);
  if (!hasRuntime()) {
    console.error(`Installing ${RUNTIME.name} ${RUNTIME.version} (250 MB) with npm ...`);
    await installRuntime();
  }
  if (!hasModel()) console.error(`Downloading ${MODEL.name} (24 MB) ...`);
  await runModel();
  if (!search.embeddings) editUserSettings((text) => setValue(text, SETTING, true));
  console.log(`The add-on is in ${addOnPath()}, and search.embeddings is on in ${userSettingsPath()}.`);
}

export async function removeEmbeddings(): Promise<void> {
  if ((await loadSettings()).search.embeddings) editUserSettings((text) => removeValue(text, SETTING));
  removeAddOn();
  console.log("The add-on is removed, and search.embeddings is off.");
}
