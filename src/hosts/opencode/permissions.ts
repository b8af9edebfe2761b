/** Reads OpenCode's permission rules, in the shapes of versions 1 and 2. The last matching rule wins. */
import picomatch from "picomatch";
import { literalGlob } from "../../system/globs.ts";
import { isRecord, valueAt } from "../../system/values.ts";
import { EFFECTS, type Effect, isBlanket } from "../rules.ts";

export interface PermissionRule {
  action: string;
  resource: string;
  effect: Effect;
}

/** A bare effect stands for `{ "*": effect }`. */
function entriesOf(value: unknown): [string, unknown][] {
  return isRecord(value) ? Object.entries(value) : [["*", value]];
}

function isRule(rule: unknown): rule is PermissionRule {
  if (!isRecord(rule) || typeof rule.action !== "string" || typeof rule.resource !== "string") return false;
  return rule.action !== "" && EFFECTS.some((effect) => effect === rule.effect);
}

/** The rules of a whole config, or of one agent. */
export function rulesIn(config: unknown): PermissionRule[] {
  const switches = entriesOf(valueAt(config, ["tools"])).map(([action, isOn]) => ({
    action,
    resource: "*",
    effect: { true: "allow", false: "deny" }[String(isOn)],
  }));
  const nested = entriesOf(valueAt(config, ["permission"])).flatMap(([action, patterns]) =>
    entriesOf(patterns).map(([resource, effect]) => ({ action, resource, effect })),
  );
  return [...switches, ...nested, ...[valueAt(config, ["permissions"])].flat()].filter(isRule);
}

/** The rules for any of `actions` that still count. A rule for all resources overrides every rule before it. */
function inForce(rules: readonly PermissionRule[], ...actions: string[]): PermissionRule[] {
  const matching = rules.filter((rule) => actions.some((name) => picomatch.isMatch(name, rule.action)));
  return matching.slice(
    Math.max(
      0,
      matching.findLastIndex((rule) => isBlanket(rule.resource)),
    ),
  );
}

export function effectOn(tool: string, rules: readonly PermissionRule[]): Effect {
  return inForce(rules, tool).find((rule) => isBlanket(rule.resource))?.effect ?? "allow";
}

/** A rule cannot see an MCP tool's arguments, so rules for some commands mean asking about every one. */
export function effectMatchingShell(rules: readonly PermissionRule[]): Effect {
  const shell = inForce(rules, "bash", "shell");
  if (shell.some((rule) => isBlanket(rule.resource) && rule.effect === "deny")) return "deny";
  return shell.some((rule) => rule.effect !== "allow") ? "ask" : "allow";
}

/** True when reading is refused except on some paths, which deny patterns cannot express. */
export function hasReadAllowList(rules: readonly PermissionRule[]): boolean {
  const [first, ...rest] = inForce(rules, "read");
  return (
    !!first && isBlanket(first.resource) && first.effect !== "allow" && rest.some((rule) => rule.effect === "allow")
  );
}

/** Stars that follow part of a name. At a pattern's end they need nothing, as a folder's pattern covers what is in it. */
const INNER_STARS = /(?<=[^/*])\*+(?=[^*])/g;

/** OpenCode's `*` and `?` also match `/`, and no other character is special. */
function globsOf(resource: string): string[] {
  const glob = resource
    .replace(/^\$HOME\b/, "~")
    .replaceAll("\\", "/")
    .replace(/[^*?]+/g, literalGlob);
  const widen = (text: string) =>
    text.replace(/(?<=^|\/)\*+(?=\/|$)/g, "**").replace(/(?<=^|[^*]\/)\*(?:\*(?=[^/])|(?!\*))/g, "**/*");
  const plain = glob.includes("/") ? widen(glob) : glob;
  const spanning = widen(glob).replace(INNER_STARS, "{*,*/**/*}").replaceAll("?", "{?,/}");
  return spanning === widen(glob) ? [plain] : [plain, spanning];
}

/** A space and a star at the end are optional, as in a rule for a command. */
export function readDeniesIn(rules: readonly PermissionRule[]): string[] {
  return rules
    .filter((rule) => picomatch.isMatch("read", rule.action) && rule.effect !== "allow" && !isBlanket(rule.resource))
    .flatMap(({ resource }) => [...new Set([resource, resource.replace(/ \*$/, "")])].flatMap(globsOf));
}
