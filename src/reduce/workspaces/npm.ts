/** `npm --workspaces`, and pnpm with one package at a time: they prefix nothing, and each package opens with its banner. */
import type { CommandPart } from "../../command/model.ts";
import { parseCommand } from "../../command/parse.ts";
import type { PrintedLines } from "../tests/find-runs.ts";
import { findBanners, type ScriptBanner } from "../tests/package-scripts.ts";
import type { PackageTask, WorkspaceOutput } from "./streams.ts";

/** What pnpm prints after the last package. npm has no such lines. */
const PNPM_CLOSING = /^\s?ERR_PNPM_RECURSIVE_/;

const NPM_FAILURE = /^npm (?:error|ERR!) +(?:in )?workspace:? (@?[^\s@]+)/;

function choosesWorkspaces({ program, args, fansOut }: CommandPart): boolean {
  return /^p?npm$/.test(program) && (fansOut || args.some((word) => /^(?:-w|--workspace)(?:=|$)/.test(word)));
}

/** A package with no version prints no name. Its start then shows only in the script that every package starts with. */
function opensPackage(banner: ScriptBanner, previous: ScriptBanner | undefined, first: ScriptBanner): boolean {
  if (!previous || banner.packageName !== previous.packageName) return true;
  return banner.packageName === undefined && banner.name === first.name;
}

export function splitAtBanners({ lines, parts }: PrintedLines): WorkspaceOutput | undefined {
  const at = parts.findIndex(choosesWorkspaces);
  // Nothing marks the last package's end, so it would take a later runner's lines.
  if (at === -1 || parts.slice(at + 1).some((part) => part.role === "tests" && !choosesWorkspaces(part)))
    return undefined;
  const banners = findBanners(lines).filter(({ text }) => !parseCommand(text).some(choosesWorkspaces));
  const [first] = banners;
  if (!first) return undefined;

  const openings = banners.filter((banner, index) => opensPackage(banner, banners[index - 1], first));
  const closing = lines.findIndex((line) => PNPM_CLOSING.test(line.text));
  const end = closing === -1 ? lines.length : closing;
  const tasks = openings.map(({ index, packageName, name, folder }, count): PackageTask => {
    const own = lines.slice(index, openings[count + 1]?.index ?? end);
    const outcomeLine = own.find(({ text }) => NPM_FAILURE.test(text));
    const failed = NPM_FAILURE.exec(outcomeLine?.text ?? "")?.[1];
    return {
      name: packageName ?? failed ?? `package ${count + 1}`,
      task: name?.replace(/^pre/, ""),
      folder,
      outcome: failed ? "failed" : undefined,
      outcomeLine,
      lines: own,
    };
  });
  const others = [...lines.slice(0, first.index), ...lines.slice(end)];
  const scope = others.map(({ text }) => /^Scope: (?:all )?(\d+) /.exec(text)?.[1]).find(Boolean);
  const isRoutine = (text: string) =>
    /^(?:Scope: |Exit status \d|Summary: \d|\s?ERROR\s+\S+@\S+ [\w:.-]+: `|\/.*:$)/.test(text) ||
    PNPM_CLOSING.test(text);
  return {
    tool: parts[at]?.program ?? "npm",
    tasks,
    otherLines: others.filter(({ text }) => !isRoutine(text)),
    scope: scope === undefined ? undefined : Number(scope),
    hasFailed: closing !== -1 || tasks.some((task) => task.outcome === "failed"),
  };
}
