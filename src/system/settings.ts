/** Settings: the defaults, then the user's `thresh.jsonc`, then the project's. */
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { DEFAULT_PRICES, type Prices } from "../conversation/prices.ts";
import { decodeText } from "../text/decode.ts";
import { UserError } from "../text/user-error.ts";
import { expandHome, platformFolders } from "./folders.ts";
import { folderGlob } from "./globs.ts";
import { realPathOf } from "./paths.ts";
import type { SettingsFile } from "./settings-schema.ts";

const FILE_NAME = "thresh.jsonc";

type GuardFile = NonNullable<SettingsFile["guard"]>;

export interface Settings {
  roots: string[];
  deny: string[];
  maxTokens: number;
  timeoutSeconds: number;
  /** Absent unless the user chose a timeout. `test_compress` then waits as long as the host allows. */
  testTimeoutSeconds?: number;
  zones: { yellow: number; red: number };
  guard: Required<Omit<GuardFile, "deferTools">> & Pick<GuardFile, "deferTools">;
  prices: Prices;
  search: { embeddings: boolean };
}

export function userSettingsPath(): string {
  return path.join(platformFolders().config, FILE_NAME);
}

/** The nearest file at or above `folder`, within its repository. */
function findProjectFile(folder: string): string | undefined {
  const file = path.join(folder, FILE_NAME);
  if (existsSync(file)) return file;
  const parent = path.dirname(folder);
  return parent === folder || existsSync(path.join(folder, ".git")) ? undefined : findProjectFile(parent);
}

/** The file whose settings apply in `folder`, or where to make one. */
export function projectSettingsPath(folder: string): string {
  return findProjectFile(folder) ?? path.join(folder, FILE_NAME);
}

async function readSettingsFile(file: string | undefined): Promise<SettingsFile> {
  if (file === undefined || !existsSync(file)) return {};
  // Most users have no settings file, and hooks start too often to load a validator for nothing.
  const { parseSettings } = await import("./settings-schema.ts");
  return parseSettings(decodeText(readFileSync(file)), file);
}

const denyPatternsOf = ({ deny = [], hostDeny = {} }: SettingsFile) => [...deny, ...Object.values(hostDeny).flat()];

/** A pattern with a slash starts at a root. It also starts at its file's folder, which lies above a root that is a subfolder. */
function withAnchored(pattern: string, file = ""): string[] {
  const isRelative = /\/./.test(pattern) && !/^(?:[/~]|\*\*\/|\w:)/.test(pattern);
  return isRelative
    ? [pattern, `${folderGlob(realPathOf(path.dirname(file)))}/${pattern.replace(/^\.\//, "")}`]
    : [pattern];
}

function guardSettingsOf(chosen: GuardFile): Settings["guard"] {
  const { tombstones = "auto" } = chosen;
  const steps = { shell: true, thin: true, group: true, point: tombstones !== "off" };
  return { ...steps, readReminderLines: 250, outlineFirstRead: false, tombstones, ...chosen };
}

/** A project's file cannot widen roots, lift a deny pattern or start a download: it may come from a stranger. */
export async function loadSettings(projectFolder?: string): Promise<Settings> {
  const user = await readSettingsFile(userSettingsPath());
  const projectFile = projectFolder && projectSettingsPath(projectFolder);
  const project = await readSettingsFile(projectFile);
  const zones = { ...user.zones, ...project.zones };
  const yellow = zones.yellow ?? Math.min(25_000, zones.red ?? Number.POSITIVE_INFINITY);
  const red = zones.red ?? Math.max(40_000, yellow);
  if (red < yellow) throw new UserError(`zones.red (${red}) is below zones.yellow (${yellow}). Fix ${FILE_NAME}.`);
  return {
    roots: (user.roots ?? []).map((root) => path.resolve(platformFolders().config, expandHome(root))),
    deny: [
      ...denyPatternsOf(user),
      ...denyPatternsOf(project).flatMap((pattern) => withAnchored(pattern, projectFile)),
    ],
    maxTokens: project.maxTokens ?? user.maxTokens ?? 2000,
    timeoutSeconds: project.timeout ?? user.timeout ?? 120,
    testTimeoutSeconds: project.timeout ?? user.timeout,
    zones: { yellow, red },
    guard: guardSettingsOf({ ...user.guard, ...project.guard }),
    prices: { ...DEFAULT_PRICES, ...user.prices, ...project.prices },
    search: { embeddings: (user.search?.embeddings ?? false) && project.search?.embeddings !== false },
  };
}
