// Reads what the model was sent as a careful model would, and rebuilds each result from that alone.
import { expect } from "vitest";
import { THINNING_NOTE } from "../../src/conversation/thin.ts";

const POINTER =
  /^\[(?:lines (\d+)-\d+|\d+ lines) are unchanged: lines (\d+)-(\d+) of the (\S+) (read|result of this call|output of `(.*)`)(?: of (\S+?))?(?: from line (\d+))?(?:\. \w+ again for all of it\.)?\]$/;

/** The earlier result that a pointer's words name. */
function findNamed([, , , , which, what, command, file, offset], earlier, own) {
  const isNamed = ({ call }) => {
    if (what === "read")
      return call.kind === "read" && (file ? call.path.endsWith(`/${file}`) : call.path === own.path);
    return command
      ? call.command === command
      : call.name === own.name && JSON.stringify(call.args) === JSON.stringify(own.args);
  };
  const named = earlier.filter((each) => isNamed(each) && (!offset || (each.call.offset ?? 1) === Number(offset)));
  if (which === "earlier") expect(named).toHaveLength(1);
  return named.at(-(Number.parseInt(which, 10) || 1));
}

function* follow(pointer, earlier, call) {
  const { lines } = findNamed(pointer, earlier, call);
  for (let at = Number(pointer[2]); at <= Number(pointer[3]); at++) {
    expect(lines.get(at).isShown, `${pointer.input} leads to a tombstone or a pointer`).toBe(true);
    yield lines.get(at).text;
  }
}

/** Each line of a result under its number. One that a pointer stands for has `isShown: false`. */
function readLines({ call, text }, earlier) {
  const lines = new Map();
  const isRead = call.kind === "read";
  let number = isRead ? (call.offset ?? 1) : 1;
  let unnumbered = Number.POSITIVE_INFINITY;
  for (const row of text.split("\n").filter((each) => each !== THINNING_NOTE && !/^\S+, lines \d+-\d+$/.test(each))) {
    const pointer = POINTER.exec(row);
    if (pointer) {
      expect(Number(pointer[1] ?? number)).toBe(number);
      for (const text of follow(pointer, earlier, call)) lines.set(number++, { text, isShown: false });
      unnumbered = Number.POSITIVE_INFINITY;
      continue;
    }
    if (!isRead) {
      lines.set(number++, { text: row, isShown: true });
      continue;
    }
    const [prefix = "", shownNumber = number] = /^(\d+)(?:\t|: )/.exec(row) ?? [];
    unnumbered = prefix ? 0 : unnumbered + 1;
    expect([Number(shownNumber), unnumbered < 10]).toEqual([number, true]);
    lines.set(number++, { text: row.slice(prefix.length), isShown: true });
  }
  return lines;
}

function ungroup(rows) {
  const root = /^\[in (.*)\]$/.exec(rows[0])?.[1] ?? "";
  const isSearch = rows.some((row) => /^\d+:/.test(row));
  let [heading, number] = ["", 0];
  return rows.slice(root ? 1 : 0).flatMap((row) => {
    if (/^[^\s\d].*:$/.test(row) && !/[:-]\d+[:-]/.test(row)) {
      heading = root + row.slice(0, -1);
      return [];
    }
    if (!isSearch) return row.startsWith("  ") ? heading + row.slice(2) : root + row;
    if (row === "--") return [];
    const [prefix = "", shownNumber = number + 1, mark = "-"] = /^(\d+)([:-])/.exec(row) ?? [];
    number = Number(shownNumber);
    return `${heading}${mark}${number}${mark}${row.slice(prefix.length)}`;
  });
}

/** `sent` is `{ call, text }` for each result of one request. Gives their raw texts, without the gap marks of searches. */
export function rebuild(sent, recall) {
  const earlier = [];
  return sent.map(({ call, text }) => {
    const handle = /^\[thresh: cleared .*, recall (\w+)\]$/.exec(text)?.[1];
    const lines = readLines({ call, text: handle ? recall(handle) : text }, earlier);
    const rows = [...lines].map(([number, line]) => (call.kind === "read" ? `${number}\t${line.text}` : line.text));
    if (handle) for (const line of lines.values()) line.isShown = false;
    earlier.push({ call, lines });
    const isGrouped = (call.kind === "search" || call.kind === "list") && !handle;
    return (isGrouped ? ungroup(rows) : rows).filter((row) => call.kind !== "search" || row !== "--").join("\n");
  });
}
