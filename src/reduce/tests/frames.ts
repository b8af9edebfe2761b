/** Chooses the frames worth showing, and gives them paths that can be opened. */
import { posix } from "node:path";
import type { LocateSource } from "../../text/source-query.ts";
import type { Failure, Frame } from "./report.ts";

export interface PathContext {
  /** The absolute folder that the command ran in. */
  cwd?: string;
  locate?: LocateSource;
}

const LIBRARY_PATH =
  /(?:^|[\\/])(?:node_modules|(?:site|dist)-packages|lib[\\/](?:python|pypy)[\d.]+t?|\.cargo[\\/](?:registry|git)|\.rustup|pkg[\\/]mod)[\\/]|^\/rustc\/|^<|^(?:node:|internal\/)|\/src\/(?:testing|runtime|reflect|net\/http)\/\w+\.(?:go|s)$|^_testmain\.go$/;
const TEST_PATH =
  /(?:^|[\\/])(?:tests?|specs?|__tests__)[\\/]|(?:^|[\\/])test[_-]|[._-](?:test|spec)s?\.\w+$|(?:Tests?|IT)\.\w+$/;

/** Only a path under `cwd` is shortened: any other must stay whole to be usable. */
export function shortenPath(file: string, cwd: string | undefined): string {
  const isInside = cwd && file.startsWith(cwd) && /[\\/]/.test(file.charAt(cwd.length));
  return (isInside ? file.slice(cwd.length + 1) : file).replace(/^\.\//, "");
}

export function placeOf({ file, line }: Frame): string {
  return line === undefined ? file : `${file}:${line}`;
}

export function isLibraryPath(file: string): boolean {
  return LIBRARY_PATH.test(file);
}

export function isTestFile(file: string): boolean {
  return TEST_PATH.test(file);
}

const isRelative = (file: string) => !/^(?:[\\/<]|\w+:|internal\/)/.test(file);

/** The frame's path from the command's folder. Where its file is not found, the path as the runner printed it. */
function resolvePath(frame: Frame, { folder = "", importPath }: Failure, { cwd, locate }: PathContext): string {
  const { file, candidates = [file], crate, isLibrary = isLibraryPath(file) } = frame;
  if (!isRelative(file)) return shortenPath(file, cwd);
  const found = isLibrary ? undefined : locate?.({ candidates, folder, importPath, crate });
  return shortenPath(found ?? (folder ? posix.join(folder, file) : file), cwd);
}

/** Go puts a file's bare name before each line that a test logs. This gives those lines a path instead. */
export function withGoPaths(texts: readonly string[], failure: Failure, paths: PathContext): readonly string[] {
  if (failure.importPath === undefined) return texts;
  const pathOf = (file: string) => resolvePath({ file }, failure, paths);
  return texts.map((text) => text.replace(/(?<=^ {0,12})[\w.-]+\.go(?=:\d+:)/, pathOf));
}

/** The project's own frames, each place once. With none, the deepest is better than no place, unless it is a runner's. */
export function projectFrames(frames: readonly Frame[], failure: Failure, paths: PathContext): Frame[] {
  const resolved = frames.map((frame) => ({ ...frame, file: resolvePath(frame, failure, paths) }));
  const own = resolved.filter((frame) => !(frame.isLibrary ?? LIBRARY_PATH.test(frame.file)));
  if (own.length === 0)
    return resolved.filter((frame) => !frame.isLibrary && !/node_modules|^node:/.test(frame.file)).slice(-1);
  const byPlace = new Map<string, Frame>();
  for (const frame of own) {
    const place = placeOf(frame);
    const source = frame.source ?? byPlace.get(place)?.source;
    // A recursion repeats its places. The last visit counts, so that the deepest frame stays last.
    byPlace.delete(place);
    byPlace.set(place, { ...frame, source });
  }
  return [...byPlace.values()];
}
