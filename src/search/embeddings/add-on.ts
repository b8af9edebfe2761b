/** The embedding add-on on disk: a runtime from npm and a model from Hugging Face. Neither comes with Thresh. */
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import path from "node:path";
import { statePath, writeStateFile } from "../../store/state.ts";
import { expandHome } from "../../system/folders.ts";
import { messageOf, UserError } from "../../text/user-error.ts";

/** 1.23.2 has a binary for Intel Macs and no telemetry client on Linux. 1.31.1 differs in both. */
export const RUNTIME = { name: "onnxruntime-node", version: "1.23.2" } as const;

export const MODEL = {
  name: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  dimensions: 384,
  weights: "onnx/model_quantized.onnx",
  tokenizer: "tokenizer.json",
} as const;

const SHA256 = {
  [MODEL.weights]: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
  [MODEL.tokenizer]: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
};

export const INSTALL_ADVICE = "run `thresh embeddings install`";

export function addOnPath(...parts: string[]): string {
  const chosen = process.env.THRESH_EMBEDDINGS_DIR;
  return path.resolve(chosen ? expandHome(chosen) : statePath("embeddings"), ...parts);
}

/** The file that marks a finished install. It is written last, so that an interrupted one does not count. */
const runtimeStamp = () => addOnPath("runtime", `installed-${RUNTIME.version}`);

export function modelPath(file: string): string {
  return addOnPath("model", path.basename(file));
}

export function hasRuntime(): boolean {
  return existsSync(runtimeStamp());
}

export function hasModel(): boolean {
  return Object.keys(SHA256).every((file) => existsSync(modelPath(file)));
}

/** The runtime's install script only fetches CUDA libraries, so it is not run. npm's own output goes to stderr. */
export async function installRuntime(): Promise<void> {
  const manifest = { private: true, dependencies: { [RUNTIME.name]: RUNTIME.version } };
  writeStateFile(addOnPath("runtime", "package.json"), JSON.stringify(manifest));
  const npm = spawn("npm install --prefix . --ignore-scripts --no-audit --no-fund --loglevel=error", {
    cwd: addOnPath("runtime"),
    shell: true,
    stdio: ["ignore", 2, 2],
  });
  const [code] = await once(npm, "close");
  if (code !== 0) {
    throw new UserError(`npm could not install ${RUNTIME.name} (exit ${code}). Fix the cause above and try again.`);
  }
  writeStateFile(runtimeStamp(), "");
}

async function download(url: string): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Fetches the model's missing files. One that is not byte for byte the pinned file is not kept. */
export async function downloadModel(): Promise<void> {
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  for (const [file, sha256] of Object.entries(SHA256)) {
    if (existsSync(modelPath(file))) continue;
    const refuse = (reason: string) =>
      new UserError(`${MODEL.name} could not be downloaded from ${hub} (${reason}). Check the network or HF_ENDPOINT.`);
    const bytes = await download(`${hub}/${MODEL.name}/resolve/${MODEL.revision}/${file}`).catch((error) => {
      throw refuse(messageOf(error.cause ?? error));
    });
    if (createHash("sha256").update(bytes).digest("hex") !== sha256) throw refuse(`${file} has the wrong checksum`);
    writeStateFile(modelPath(file), bytes);
  }
}

/** Removes only what the install put there, since the user may have chosen a folder that holds other things. */
export function removeAddOn(): void {
  for (const part of ["runtime", "model"]) rmSync(addOnPath(part), { recursive: true, force: true });
}
