/** Tidies failures and gathers those that have one cause. */
import { isBlank, listAt } from "../scan.ts";
import { type PathContext, placeOf, projectFrames, withGoPaths } from "./frames.ts";
import { tidyMessage } from "./message.ts";
import type { Failure, Trace } from "./report.ts";

/** Failures with one cause. Their frames are the project's own and their messages tidy. */
export type FailureGroup = [Failure, ...Failure[]];

/** So many tests that each raise the same error in their own body are taken to share its cause. */
const MIN_SAME_ERROR = 4;

/** Assertions fail alike by chance: what tells them apart is the code, not the message. */
const ASSERTION = /assert|expect|\b(?:got|want|should|equal|fail(?:ed)?|panic(?:ked)?)\b|!=/i;

function tidy(failure: Failure, paths: PathContext): Failure {
  const tidyTrace = ({ frames, message }: Trace): Trace => ({
    frames: projectFrames(frames, failure, paths),
    message: tidyMessage(withGoPaths(message, failure, paths)),
  });
  const output = withGoPaths(failure.output, failure, paths).filter((text) => !isBlank(text));
  return { ...failure, ...tidyTrace(failure), causes: failure.causes.map(tidyTrace), output };
}

/** Two objects' addresses differ even when the fault is the same. */
const keyOf = (value: unknown) => JSON.stringify(value).replace(/ at 0x[\da-f]{6,}/g, "");

/** The same message from the same line. */
function causeKey(failure: Failure): string {
  return keyOf([failure, ...failure.causes].map(({ frames, message }) => [frames.slice(-1).map(placeOf), message]));
}

/** The message alone, for an error that is no assertion and that the test's own body raised. */
function errorKey({ frames, message, causes }: Failure): string | undefined {
  const isOwnError = frames.length === 1 && causes.length === 0 && message.length > 0;
  return isOwnError && !ASSERTION.test(message.join(" ").slice(0, 300)) ? keyOf(message) : undefined;
}

/** The causes that explain most failures come first. Otherwise the runner's order holds. */
export function groupFailures(raw: readonly Failure[], paths: PathContext): FailureGroup[] {
  const failures = raw.map((failure) => tidy(failure, paths));
  const byError = new Map<string | undefined, Failure[]>();
  for (const failure of failures) listAt(byError, errorKey(failure)).push(failure);
  const groups = new Map<string | number, Failure[]>();
  for (const [index, failure] of failures.entries()) {
    const error = errorKey(failure);
    const isCommon = error !== undefined && listAt(byError, error).length >= MIN_SAME_ERROR;
    const ownKey = failure.message.length > 0 ? causeKey(failure) : index;
    listAt(groups, isCommon ? error : ownKey).push(failure);
  }
  return ([...groups.values()] as FailureGroup[]).sort((a, b) => b.length - a.length);
}
