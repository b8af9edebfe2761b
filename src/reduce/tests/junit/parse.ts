/** Parses JUnit XML. The format has no standard, so this takes what its common writers agree on. Load it lazily. */
import { XMLParser, XMLValidator } from "fast-xml-parser";
import stripAnsi from "strip-ansi";
import { splitLines } from "../../../text/lines.ts";
import type { JUnitCase, JUnitReport } from "./model.ts";

/** An element: its attributes under `@name`, its text under `#text`, and a list for each kind of child. */
type XmlElement = Record<string, unknown>;

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "@",
  alwaysCreateTextNode: true,
  parseTagValue: false,
  trimValues: false,
  // Numeric references, such as the `&#10;` in a message, are decoded only with this.
  htmlEntities: true,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

const childrenOf = (element: XmlElement, ...names: string[]) =>
  names.flatMap((name) => (Array.isArray(element[name]) ? (element[name] as XmlElement[]) : []));
const textOf = (element: XmlElement, key = "#text") => (typeof element[key] === "string" ? element[key] : "");
const toLines = (text: string) =>
  splitLines(
    stripAnsi(text)
      .replaceAll("\r\n", "\n")
      .replace(/^\s*\n|\n\s*$/g, ""),
  );
const squeeze = (text: string) => text.replace(/\s/g, "");

/** The body usually repeats the `message` attribute, and adds the stack. Some errors have only a `type`. */
function readError(error: XmlElement): string[] {
  const [message, body] = [toLines(textOf(error, "@message")), toLines(textOf(error))];
  const isRepeated = squeeze(body.join("")).includes(squeeze(message[0] ?? "").slice(0, 40));
  const said = isRepeated ? body : [...message, ...body];
  return said.join("") === "" ? toLines(textOf(error, "@type")) : said;
}

function outcomeOf(test: XmlElement): JUnitCase["outcome"] {
  const has = (...names: string[]) => childrenOf(test, ...names).length > 0;
  if (has("failure", "error") || /^fail/i.test(textOf(test, "@status"))) return "failed";
  if (has("skipped") || /^(?:notrun|disabled|skipped)$/i.test(textOf(test, "@status"))) return "skipped";
  return has("flakyFailure", "flakyError") ? "flaky" : "passed";
}

function readCase(test: XmlElement, suite: XmlElement): JUnitCase {
  const outcome = outcomeOf(test);
  const className = textOf(test, "@class") || textOf(test, "@classname");
  const printed = outcome === "failed" ? childrenOf(test, "system-out", "system-err") : [];
  return {
    name: textOf(test, "@name"),
    // Node's runner gives every test the class `test`.
    owner: className === "" || className === "test" ? textOf(suite, "@name") : className,
    outcome,
    file: textOf(test, "@file") || textOf(suite, "@file") || undefined,
    line: Number(textOf(test, "@line")) || undefined,
    error: childrenOf(test, "failure", "error").flatMap(readError),
    output: printed.flatMap((element) => toLines(textOf(element))),
  };
}

/** An element and the suites inside it, at any depth. */
const suitesIn = (element: XmlElement): XmlElement[] => [
  element,
  ...childrenOf(element, "testsuites", "testsuite").flatMap(suitesIn),
];

/** A suite that did not load may have an error of its own, and no case. */
function readCases(suite: XmlElement): JUnitCase[] {
  const cases = childrenOf(suite, "testcase").map((test) => readCase(test, suite));
  return childrenOf(suite, "failure", "error").length > 0 ? [...cases, readCase(suite, {})] : cases;
}

function parseDocument(xml: string): XmlElement | undefined {
  try {
    // The parser alone would accept a report that a crash cut short. A report has no use for entities of its own.
    return XMLValidator.validate(xml) === true && !/^[^>]*(?:\?>\s*)?<!DOCTYPE/.test(xml)
      ? parser.parse(xml)
      : undefined;
  } catch {
    return undefined;
  }
}

export function parseJUnit(xml: string): JUnitReport {
  const document = parseDocument(xml.trimStart());
  if (!document) return { cases: [], isIncomplete: true };
  const suites = suitesIn(document);
  const cases = suites.flatMap(readCases);
  const tellsOfFailure = suites.some(
    (suite) => Number(textOf(suite, "@failures")) > 0 || Number(textOf(suite, "@errors")) > 0,
  );
  const timestamps = suites.map((suite) => textOf(suite, "@timestamp")).filter(Boolean);
  return {
    cases,
    durationSeconds: Number(textOf(suites[1] ?? {}, "@time")) || undefined,
    timestamp: timestamps.sort().at(-1),
    isIncomplete: tellsOfFailure && !cases.some(({ outcome }) => outcome === "failed"),
  };
}
