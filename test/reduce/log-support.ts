// Made-up log lines, and the reply to them.
import { deliverLog } from "../support/logs.ts";

export const NAMES =
  "amber birch cedar dune elm fern grove heath iris juniper kelp larch moss nettle oak pine quince".split(" ");

export const rows = (count, write) => Array.from({ length: count }, (_, index) => write(index));

/** A different word for each index, with no digit in it. */
export const nameOf = (index) => `n${(index + 400).toString(20).replace(/\d/g, (digit) => "klmnopqrst"[digit])}`;

export const prose = (index) =>
  rows(3 + (index % 7), (at) => NAMES[(index * (at + 3) + Math.floor(index / 17) * at * at) % 17]).join(" ");

export async function reply(lines, command, exit = 0, overrides = {}) {
  return (await deliverLog({ bytes: `${lines.join("\n")}\n`, command, exit }, overrides)).text;
}
