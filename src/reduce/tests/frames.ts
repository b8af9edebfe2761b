/** Chooses the frames worth showing, and words their places. */
import { posix } from "node:path";
import type { Frame } from "./report.ts";

const LIBRARY_PATH =
  /(?:^|[\\/])(?:node_modules|(?:site|dist)-packages|lib[\\/](?:python|pypy)[\d.]+t?|\.cargo[\\/](?:registry|git)|\.rustup|pkg[\\/]mod)[\\/]|^\/rustc\/|^<|^(?:node:|internal\/)|\/src\/(?:testing|runtime|reflect|net\/http)\/\w+\.(?:go|s)$|^_testmain\.go$/;
const TEST_PATH =
  /(?:^|[\\/])(?:tests?|specs?|__tests__)[\\/]|(?:^|[\\/])test[_-]|[._-](?:test|spec)s?\.\w+$|(?:Tests?|IT)\.\w+$/;

/** Only a path under `cwd` is shortened: any other must stay whole to be usable. */
export function shortenPath(file: string, cwd: string | undefined): string {
  const isInside = cwd && file.startsWith(cwd) && /[\\/]/.test(file.charAt(cwd.length));
  return (isInside ? file.slice(cwd.length + 1) : file).replace(/^\.\//, "");
}

/** The frames with their relative paths joined to `folder`. */
export function framesUnder(frames: readonly Frame[], folder: string | undefined): readonly Frame[] {
  if (!folder) return frames;
  const isRelative = (file: string) => !/^(?:[\\/<]|\w+:|internal\/)/.test(file);
  return frames.map((frame) => (isRelative(frame.file) ? { ...frame, file: posix.join(folder, frame.file) } : frame));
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

/** The project's own frames, each place once. With none, the deepest is better than no place, unless it is a runner's. */
export function projectFrames(frames: readonly Frame[], cwd: string | undefined): Frame[] {
  const shortened = frames.map((frame) => ({ ...frame, file: shortenPath(frame.file, cwd) }));
  const own = shortened.filter((frame) => !(frame.isLibrary ?? LIBRARY_PATH.test(frame.file)));
  if (own.length === 0)
    return shortened.filter((frame) => !frame.isLibrary && !/node_modules|^node:/.test(frame.file)).slice(-1);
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
