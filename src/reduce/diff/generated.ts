/** Tells files that a program wrote, whose changes an agent seldom needs line by line. */
import type { FileDiff } from "./parse-patch.ts";

const LOCKFILE =
  /^(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go(?:\.work)?\.sum|packages\.lock\.json|Package\.resolved|gradle\.lockfile|\.terraform\.lock\.hcl|(?:yarn|bun|deno|Cargo|poetry|uv|pdm|pixi|Pipfile|Gemfile|composer|Podfile|pubspec|mix|flake)\.lock)$/;
const GENERATED_NAME =
  /\.min\.(?:[cm]?js|css)$|\.(?:[cm]?[jt]s|css)\.map$|\.pb\.(?:go|cc|h)$|_pb2(?:_grpc)?\.pyi?$|\.g\.dart$/;
const GENERATED_COMMENT =
  /^[-+ ]?\s{0,8}(?:\/\/|#|\/?\*|<!--|--).{0,120}(?:@generated\b|[Gg]enerated .{0,200}DO NOT EDIT)/m;

/** `head` is the file's first lines, where the caller has them. */
export function generatedKind(file: FileDiff, head = ""): "lockfile" | "generated" | undefined {
  const name = file.path.slice(file.path.lastIndexOf("/") + 1);
  if (LOCKFILE.test(name)) return "lockfile";
  const opening = file.hunks[0] && file.hunks[0].startLine <= 1 ? file.hunks[0].texts : [];
  const firstLines = [...head.split("\n", 5), ...opening.slice(0, 5)].join("\n");
  return GENERATED_NAME.test(name) || GENERATED_COMMENT.test(firstLines) ? "generated" : undefined;
}
