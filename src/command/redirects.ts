/** Follows a command's redirects to where its stdout and stderr end up. */
import type { Redirect, Redirection } from "unbash";
import type { Destination } from "./model.ts";

export interface Streams {
  stdout: Destination;
  stderr: Destination;
}

function destinationOf({ operator, target }: Redirect, streams: Streams): Destination {
  const name = target?.value ?? "";
  if ((operator === ">&" && name === "1") || name === "/dev/stdout") return streams.stdout;
  if ((operator === ">&" && name === "2") || name === "/dev/stderr") return streams.stderr;
  if (target?.parts?.[0]?.type === "ProcessSubstitution") return { to: "program", filters: [] };
  return { to: "file", filters: [], file: operator.endsWith(">>") ? undefined : name };
}

function applyRedirect(streams: Streams, redirect: Redirection): Streams {
  if (redirect.type !== "Redirect" || redirect.operator.startsWith("<")) return streams;
  const { operator, descriptor, target } = redirect;
  const destination = destinationOf(redirect, streams);
  const isOldFormOfBoth = operator === ">&" && !descriptor && !/^(?:\d+|-)$/.test(target?.value ?? "");
  if (operator.startsWith("&") || isOldFormOfBoth) return { stdout: destination, stderr: destination };
  const number = descriptor ? descriptor.type === "FileDescriptor" && descriptor.value : 1;
  if (number === 1) return { ...streams, stdout: destination };
  return number === 2 ? { ...streams, stderr: destination } : streams;
}

/** Redirects apply from left to right, so `2>&1 >log` leaves stderr where stdout was. */
export function applyRedirects({ stdout, stderr }: Streams, redirects: readonly Redirection[]): Streams {
  return redirects.reduce(applyRedirect, { stdout, stderr });
}
