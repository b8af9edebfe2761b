/** What a tool is. The MCP list, the argument checks and the command line all derive from this description. */
import type { Reply } from "../deliver/reply.ts";
import type { Session } from "../deliver/session.ts";
import type { Settings } from "../system/settings.ts";
import type { PathRules, Workspace } from "../system/workspace.ts";

/** A checked file or folder, or a glob under a checked folder. */
export interface PathTarget {
  /** Real and absolute. */
  path: string;
  /** Relative to `path`, with forward slashes. Whoever expands it checks each file against the workspace. */
  glob?: string;
}

/** What a handler receives for each kind of parameter. The dispatcher checks the three path kinds. */
interface Values {
  text: string;
  /** A string as it came, commas and all, or the items of an array. */
  texts: string[];
  integer: number;
  number: number;
  boolean: boolean;
  path: string;
  paths: PathTarget[];
  /** A folder to run in: inside the roots, or a git worktree of one. */
  cwd: string;
}

export interface Parameter extends PathRules {
  kind: keyof Values;
  /** Sent to the model on every turn. Leave it out where the name says enough. */
  description?: string;
  /** For `--help`, where it differs from `description`. */
  help?: string;
  required?: boolean;
  choices?: readonly string[];
  /** The least number allowed. Default: above 0. */
  minimum?: number;
  /** Accepted, but not listed to the model. */
  hidden?: boolean;
}

export type Parameters = Record<string, Parameter>;

export type Arguments<P extends Parameters> = {
  [Name in keyof P]: Values[P[Name]["kind"]] | (P[Name]["required"] extends true ? never : undefined);
};

export interface ToolContext {
  workspace: Workspace;
  settings: Settings;
  session: Session;
  signal: AbortSignal;
  /** A server keeps things warm for the next call; the command line exits after this one. */
  front: "server" | "cli";
  /** How long the host lets a call run, where it is known to allow long ones. */
  maxCallSeconds?: number;
}

export interface Tool<P extends Parameters = Parameters> {
  name: string;
  title: string;
  description: string;
  /** Runs commands: left out under `--no-exec`, and annotated so that hosts ask first. Other tools only read. */
  runsCommands?: boolean;
  parameters: P;
  /** The command-line form. Parameters that are not `positional` become options. */
  cli?: {
    /** The command's name and operands: `slice [path] <symbol>`. */
    usage: string;
    positional: readonly string[];
    /** Turns operands into arguments. Default: one each, in the order of `positional`. */
    fromOperands?(operands: string[]): Record<string, unknown>;
  };
  run(args: Arguments<P>, context: ToolContext): Promise<Reply>;
}

export function defineTool<const P extends Parameters>(tool: Tool<P>): Tool {
  return tool as Tool;
}

const JSON_TYPES: Partial<Record<Parameter["kind"], string>> = {
  integer: "integer",
  number: "number",
  boolean: "boolean",
};

/** Flat, with plain types: it is resent on every turn, and small models stumble on `anyOf`. */
export function inputSchemaOf(tool: Tool) {
  const listed = Object.entries(tool.parameters).filter(([, parameter]) => !parameter.hidden);
  const required = listed.filter(([, parameter]) => parameter.required).map(([name]) => name);
  const properties = listed.map(([name, { kind, choices, description }]) => [
    name,
    { type: JSON_TYPES[kind] ?? "string", enum: choices, description },
  ]);
  return {
    type: "object" as const,
    properties: Object.fromEntries(properties),
    required: required.length > 0 ? required : undefined,
  };
}
