// The samples in fixtures/code, and outlines made in this process.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { headerOf } from "../../src/code/file-skeleton.ts";
import { outlineText } from "../../src/code/outline.ts";
import { renderSkeleton } from "../../src/code/skeleton.ts";
import { REPO } from "../support/thresh.ts";

export const FOLDER = path.join(REPO, "fixtures", "code");

export const SAMPLES = readdirSync(FOLDER)
  .filter((name) => !name.endsWith(".txt"))
  .map((name) => ({ name, text: readFileSync(path.join(FOLDER, name), "utf8") }));

export const sampleText = (wanted) => SAMPLES.find(({ name }) => name === wanted).text;

/** Always an outline, however small the file. */
export async function outlineOf(name, text) {
  return renderSkeleton(headerOf({ name, text }), await outlineText(text, name));
}

export const entriesOf = async (name, text) => (await outlineOf(name, text)).split("\n").slice(1);
