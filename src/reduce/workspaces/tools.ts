/** The programs that run a task in many packages, environments or containers, and how each marks whose line is whose. */

import type { Line } from "../../text/lines.ts";
import { anyAtStart } from "../scan.ts";
import type { PrintedLines } from "../tests/find-runs.ts";
import { splitAtBanners } from "./npm.ts";
import { type LineMeaning, type LineRule, sortByRules, type WorkspaceOutput } from "./streams.ts";

interface WorkspaceTool {
  name: string;
  /** Matches, from their start, lines that hardly any other program prints. Absent where the tool has no such line. */
  signature?: RegExp;
  /** Matches the call, for a tool that may print no such line, or whose output a pipe has cut. */
  call?: RegExp;
  /** The first rule that matches a line decides. */
  rules: LineRule[];
}

const rule = (means: LineMeaning, pattern: RegExp, limits?: Partial<LineRule>): LineRule => ({
  means,
  pattern,
  ...limits,
});

const pnpm: WorkspaceTool = {
  name: "pnpm",
  signature: /^[\w./@-]+ [\w:.-]+(?:\$ \S|: (?:Done|Failed)$)/,
  rules: [
    rule("starts", /^(?<name>(?<folder>[\w./@-]+)) (?<task>[\w:.-]+)\$ (?<script>.*)/),
    rule("passed", /^(?<name>(?<folder>[\w./@-]+)) (?<task>[\w:.-]+): Done$/),
    rule("failed", /^(?<name>(?<folder>[\w./@-]+)) (?<task>[\w:.-]+): Failed$/),
    rule("output", /^(?<name>[\w./@-]+) (?<task>[\w:.-]+?):(?: (?<text>.*))?$/s, { needsKnownName: true }),
    rule("output", /^(?<name>[\w.@-]+\/[\w./@-]*\w) (?<task>[\w:.-]+?):(?: (?<text>.*))?$/s),
    rule("scope", /^Scope: (?:all )?(?<text>\d+) /),
    rule("failed", /^\s?(?:ERR_PNPM_RECURSIVE_(?:RUN_FIRST_)?FAIL|ERROR\s+\S+@\S+ [\w:.-]+: `)/),
    rule("routine", /^(?:Exit status \d+|Summary: \d+ fails?, \d+ pass\w*|\/.*:)$/),
  ],
};

const turbo: WorkspaceTool = {
  name: "turbo",
  signature: /^\s*• Packages in scope: |^\S+:\S+: cache (?:miss|hit|bypass), |^ Tasks: +\d+ successful, \d+ total/,
  rules: [
    rule("cached", /^(?<name>[\w./@-]+):(?<task>[\w:.-]+): cache hit\b/),
    rule("starts", /^(?<name>[\w./@-]+):(?<task>[\w:.-]+): cache (?:miss|bypass), /),
    rule(
      "failed",
      /^(?<name>[\w./@-]+)[#:](?<task>[\w:.-]+): +(?:ERROR:? +)?(?:command finished with error: )?command \((?<folder>.+?)\) .* exited \(/,
    ),
    rule("output", /^(?<name>[\w./@-]+):(?<task>[a-z][\w:.-]*?):(?: (?<text>.*))?$/s),
    rule("scope", /^\s*• Packages in scope: (?<text>.*)/),
    rule("failed", /^Failed: {4}\S+#|^\s*ERROR +run failed: /),
    rule(
      "routine",
      /^\s*• (?:turbo \d|Running |Remote caching )|^turbo \d|^ ?(?:Tasks|Cached| Time): {4}\d|^\S+#\S+: +WARNING +command finished/,
    ),
  ],
};

/** Lerna runs its tasks through Nx. */
const nx: WorkspaceTool = {
  name: "nx",
  signature: /^ ?>? *(?:NX|Lerna \(powered by Nx\)) +(?:Running|Successfully ran|Ran) targets? /,
  rules: [
    rule(
      "opens cached",
      /^> (?:nx run )?(?<name>@?[\w./-]+):(?<task>[\w:.-]+) .*\[(?:\w+ cache|existing outputs match)/,
    ),
    rule("opens", /^> (?:nx run )?(?<name>@?[\w./-]+):(?<task>[\w:.-]+)(?: --.*)? *$/),
    rule("failed", /^ ?>? *(?:NX|Lerna \(powered by Nx\)) +(?:Running targets? .* failed|Ran targets? )/),
    rule("routine", /^ ?>? *(?:NX|Lerna \(powered by Nx\)) +(?:Running|Successfully ran) targets? /),
    rule("output", /^(?<name>@?[\w./-]+):(?: (?<text>.*))?$/s, { needsKnownName: true }),
    rule("lists not run", /^\s*Tasks not run because /, { isOutsideOnly: true }),
    rule("lists failed", /^\s*Failed tasks:$/, { isOutsideOnly: true }),
    rule("item", /^\s*- (?:nx run )?(?<name>@?[\w./-]+)(?::(?<task>[\w:.-]+))?$/, { isOutsideOnly: true }),
    rule("routine", /^lerna notice |^\s*Nx read the output from the cache |^Hint: run the command with --verbose/, {
      isOutsideOnly: true,
    }),
  ],
};

const YARN_FAILURE = /^The command failed in workspace (?<name>\S+)@workspace:(?<folder>.+) with exit code /;

const yarn: WorkspaceTool = {
  name: "yarn",
  signature: /^(?:➤ YN0000: )?\[\S+\]: Process (?:started|exited)|^The command failed in workspace /,
  call: /^yarn workspaces foreach /,
  rules: [
    rule("starts", /^(?:➤ YN0000: )?\[(?<name>\S+)\]: Process started$/),
    rule("passed", /^(?:➤ YN0000: )?\[(?<name>\S+)\]: Process exited \(exit code 0\)/),
    rule("failed", /^(?:➤ YN0000: )?\[(?<name>\S+)\]: Process exited \(exit code /),
    rule("output", /^(?:➤ YN0000: )?\[(?<name>\S+)\]:(?: (?<text>.*))?$/s),
    rule("failed", YARN_FAILURE, {
      needsKnownName: true,
    }),
    rule("failed", /^(?:➤ YN0000: )?(?:Failed with errors in \d|The command failed for workspaces that )/),
    rule("routine", /^(?:➤ YN0000: )?Done in \d/),
  ],
};

const bun: WorkspaceTool = {
  name: "bun",
  signature: /^[\w./@-]+ [\w:.-]+: Exited with code \d+$/,
  call: /^bun (?:run )?(?:--filter|-F|--workspaces)\b/,
  rules: [
    rule("passed", /^(?<name>[\w./@-]+) (?<task>[\w:.-]+): Exited with code 0$/),
    rule("failed", /^(?<name>[\w./@-]+) (?<task>[\w:.-]+): (?:Exited with code \d+|Signaled with code \w+)$/),
    rule("output", /^(?<name>[\w./@-]+) (?<task>[\w:.-]+?):(?: (?<text>.*))?$/s),
  ],
};

/** Any service's log may read `[web] … exited with code 1`, so only the call tells. */
const concurrently: WorkspaceTool = {
  name: "concurrently",
  call: /^concurrently /,
  rules: [
    rule("passed", /^\[(?<name>[\w:./@-]+) *\] (?<script>.+) exited with code 0$/),
    rule("failed", /^\[(?<name>[\w:./@-]+) *\] (?<script>.+) exited with code \d+$/),
    // With `--kill-others`, it stops a server once the tests are done.
    rule("starts", /^\[(?<name>[\w:./@-]+) *\] (?<script>.+) exited with code SIGTERM$/),
    rule("output", /^\[(?<name>[\w:./@-]+) *\](?: (?<text>.*))?$/s),
    rule("routine", /^--> Sending \w+ to other processes/),
  ],
};

const compose: WorkspaceTool = {
  name: "docker compose",
  signature: /^Attaching to [\w.-]+[-_]\d/,
  call: /^docker[ -]compose (?:.* )?up\b/,
  rules: [
    rule("output", /^(?<name>[\w.-]+) +\|(?: (?<text>.*))?$/s),
    // A service that Compose itself stopped, once the tests were done, ends with 137 or 143.
    rule("passed", /^(?<name>[\w.-]+) exited with code 0$/),
    rule("routine", /^[\w.-]+ exited with code (?:137|143)$/),
    rule("failed", /^(?<name>[\w.-]+) exited with code \d+$/),
    rule(
      "routine",
      /^(?:Attaching to |Aborting on container exit| *(?:Container|Network|Volume) \S+ +\w+ing| *(?:Container|Network|Volume) \S+ +(?:\w+ed|Healthy) *$)/,
    ),
  ],
};

const tox: WorkspaceTool = {
  name: "tox",
  signature: /^[\w.-]+: commands\[\d+\]> |^ {2}(?:congratulations :\)|evaluation failed :\()/,
  rules: [
    rule("opens", /^(?<name>[\w.-]+): commands(?:_pre|_post)?\[\d+\] ?[^>]*> (?<script>.*)/),
    rule("passed", /^ {2}(?<name>[\w.-]+): OK \([\d.]+[= ]/),
    rule("failed", /^ {2}(?<name>[\w.-]+): FAIL code -?\d+ \(/),
    rule("not run", /^ {2}(?<name>[\w.-]+): SKIP \(/),
    rule("failed", /^ {2}evaluation failed :\(/),
    rule("routine", /^[\w.-]+: (?:\w+> |exit -?\d+ \(|(?:OK ✔|FAIL ✖|SKIP ⚠) in )|^ {2}congratulations :\)/),
  ],
};

const nox: WorkspaceTool = {
  name: "nox",
  signature: /^nox > (?:Running session |Session \S+ (?:was successful|failed)|\* \S+: )/,
  rules: [
    rule("opens", /^nox > Running session (?<name>.+)/),
    rule("passed", /^nox > (?:Session |\* )(?<name>.+?)(?: was successful|: success)/),
    rule("failed", /^nox > (?:Session |\* )(?<name>.+?)(?: failed|: failed| aborted|: aborted| raised exception)/),
    rule("not run", /^nox > (?:Session |\* )(?<name>.+?):? skipped/),
    rule("routine", /^nox > Ran (?:multiple|\d+) sessions/),
    rule("aside", /^nox > (?:Creating |Re-?using |uv binary not found|Command .* failed with exit code \d+$)/),
    rule("aside", /^nox > (?<script>[a-z./].*)/),
  ],
};

/** Where two signatures match, the earlier tool wins: it is the one that may start the later. */
const WORKSPACE_TOOLS: readonly WorkspaceTool[] = [compose, concurrently, turbo, nx, yarn, bun, pnpm, tox, nox];

const ANY_SIGNATURE = anyAtStart(WORKSPACE_TOOLS.flatMap((tool) => tool.signature ?? []));

/** Sorts the lines by package. Gives undefined when no workspace tool printed them. */
export function readWorkspace(printed: PrintedLines): WorkspaceOutput | undefined {
  const { lines, parts } = printed;
  // A runner that is called directly starts no workspace tool, whatever its tests print.
  if (!parts.some((part) => part.isScript || part.fansOut || part.role === "unknown")) return undefined;
  const calls = parts.map(({ program, args }) => [program, ...args].join(" ").slice(0, 500));
  const signed = lines.filter((line) => ANY_SIGNATURE.test(line.text));
  const tool = WORKSPACE_TOOLS.find(
    ({ signature, call }) =>
      signed.some((line) => signature?.test(line.text)) || calls.some((each) => call?.test(each)),
  );
  const output = tool && sortByRules(tool.name, lines, tool.rules);
  return output?.tasks.length ? output : splitAtBanners(printed);
}

/** Without `-v`, Yarn prefixes nothing. It does name each package that failed, so a single one owns every failure. */
export function folderOfOnlyFailure(lines: readonly Line[]): string | undefined {
  const folders = lines.flatMap(({ text }) => YARN_FAILURE.exec(text)?.groups?.folder ?? []);
  return folders.length === 1 ? folders[0] : undefined;
}
