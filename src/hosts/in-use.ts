/** Tells whether the user has a host: by its command, its own folder, or its files in the project. */
import { existsSync } from "node:fs";
import path from "node:path";
import { findOnPath } from "../system/programs.ts";
import { type Checkout, configsInForce } from "./configs.ts";
import type { Host } from "./host.ts";

export function isInUse(host: Host, checkout: Checkout): boolean {
  const configs = configsInForce({ ...checkout, host, isGlobal: false }).filter(({ isBorrowed }) => !isBorrowed);
  const signs = [
    host.userFolder(checkout.machine),
    ...configs.map(({ file }) => file),
    ...(host.projectMarkers ?? []).map((name) => path.join(checkout.project, name)),
  ];
  return (
    signs.some(existsSync) || (host.program !== undefined && findOnPath(host.program, checkout.machine).length > 0)
  );
}
