/**
 * Finds the secrets in server entries and keeps them out of what we print or pass on. Results lose only what is named
 * or shaped like a secret, since `production` or a path must stay as it is in data. Diagnostics lose every value.
 */
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { isRecord } from "../../system/values.ts";
import { isDisguisedNumber } from "../exact-numbers.ts";
import type { Endpoint } from "./entry.ts";
import { REFERENCE } from "./reference.ts";

const SECRET_NAME =
  /token|secret|passw|passphrase|credential|cookie|authoriz|apikey|(^|[^a-z])(key|pass|pwd?|pat|auth|sig)($|[^a-z])/i;
/** `TOKEN_FILE`, `AUTH_MODE` and `--max-tokens` are about a secret, or about no secret at all. */
const SETTING_NAME = /(file|path|dir|folder|mode|type|method|prefix|limit|timeout|ttl)$|max.?(\w+.)?tokens/i;
const PLAIN_HEADER = /^(accept|content-type|user-agent)|version$/i;
const SCHEME = /^(bearer|basic|token)\s+/i;
/** A long run of letters and digits, as keys have and words, versions and package names do not. */
const KEY_SHAPE = /^(?=.*\d)(?=.*[a-z])(?=.*[a-z\d]{12})[\w+=.~-]{20,}$/i;

/** Replacing shorter texts would damage more than it hides. */
const MIN_CHARACTERS = { secret: 5, other: 8 };

const soundsSecret = (name: string) =>
  SECRET_NAME.test(name.replace(/([a-z])([A-Z])/g, "$1_$2")) && !SETTING_NAME.test(name);

/** True for a variable's value that can be printed: a place, a reference, or a short word or number. */
export function isPlainSetting(name: string, value: string): boolean {
  if (/^([~.]?[/\\]|\.$|[a-z]:[/\\]|\w+:\/\/|(true|false|)$)/i.test(value) || value.search(REFERENCE) >= 0) return true;
  return !soundsSecret(name) && /^([a-z_,]{1,12}|[\d.]{1,7})$/i.test(value);
}

function parseObject(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}

/** The secret parts of a value: all of it, or the password and keys of a URL, or those of a JSON object. */
function secretsIn(name: string, value: string): string[] {
  if (value.startsWith("{") && Object.keys(parseObject(value)).length > 0) {
    const fields = Object.entries(parseObject(value));
    return fields.flatMap(([key, each]) => secretsIn(key, typeof each === "string" ? each : JSON.stringify(each)));
  }
  const pairs = [...value.matchAll(/(?<=^|[?&; ])([\w-]+)=([^&;#\s]+)/g)];
  const parts = pairs.flatMap(([, key = "", each = ""]) => (soundsSecret(key) || KEY_SHAPE.test(each) ? [each] : []));
  const url = /^[\w+.:-]+:\/\/(?:([^/@:]*)(?::([^/]*))?@)?[^/?#]*([^?#]*)/.exec(value);
  if (url) {
    const [, user = "", password = "", route = ""] = url;
    return [password, ...parts, ...[user, ...route.split("/")].filter((each) => KEY_SHAPE.test(each))];
  }
  const isNamed = soundsSecret(name) && !/^(true|false)$/i.test(value) && !(isAbsolute(value) && existsSync(value));
  return isNamed || SCHEME.test(value) || KEY_SHAPE.test(value) ? [value.replace(SCHEME, "")] : parts;
}

/** Each argument under the name that it is given: `--token X`, `--token=X`, `TOKEN=X` or `Authorization: X`. */
function namedArguments(args: string[]): [string, string][] {
  return args.map((word, index) => {
    const [, name, value] = /^-*([\w.-]+)(?:=|:(?!\/\/) *)(.+)$/s.exec(word) ?? [];
    const flag = word.startsWith("-") ? undefined : /^--?([\w-]+)$/.exec(args[index - 1] ?? "")?.[1];
    if (flag && soundsSecret(flag)) return [flag, word];
    return name && value ? [name, value] : [flag ?? "argument", word];
  });
}

/** A secret as it may come back: inside JSON, or with a URL's escapes added or taken away. */
function spellingsOf(value: string): string[] {
  const unescaped = new URLSearchParams(`v=${value.replace(/[+&]/g, encodeURIComponent)}`).get("v") ?? value;
  return [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(Buffer.from(value).toString()), unescaped];
}

class Replacements {
  readonly #names = new Map<string, string>();
  #pattern?: RegExp;

  add(name: string, value: string): void {
    for (const spelling of spellingsOf(value)) if (!this.#names.has(spelling)) this.#names.set(spelling, name);
    this.#pattern = undefined;
  }

  apply(text: string, replace: (name: string, value: string) => string): string {
    if (this.#names.size === 0) return text;
    this.#pattern ??= new RegExp(
      [...this.#names.keys()]
        .sort((first, second) => second.length - first.length)
        .map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"))
        .join("|"),
      "g",
    );
    return text.replace(this.#pattern, (value) => replace(this.#names.get(value) ?? "", value));
  }
}

const marker = (name: string) => `[redacted ${name}]`;

export class Secrets {
  readonly #secret = new Replacements();
  readonly #any = new Replacements();

  add(name: string, value: string, parts = secretsIn(name, value)): void {
    // Of a part with references in it, only their defaults are written in the config.
    const literals = parts.flatMap((part) => {
      const references = [...part.matchAll(REFERENCE)];
      return references.length > 0 ? references.map(([, , fallback = ""]) => fallback) : [part];
    });
    for (const part of literals.filter((each) => each.length >= MIN_CHARACTERS.secret)) {
      this.#secret.add(name, part);
      this.#any.add(name, part);
    }
  }

  addFrom(endpoint: Endpoint): void {
    if (endpoint.kind !== "stdio") {
      this.add("url", endpoint.url);
      for (const [name, value] of Object.entries(endpoint.headers)) {
        if (!PLAIN_HEADER.test(name)) this.add(name, value, [value.replace(SCHEME, "")]);
      }
      return;
    }
    for (const [name, value] of namedArguments(endpoint.args)) this.add(name, value);
    for (const [name, value] of Object.entries(endpoint.env)) {
      this.add(name, value);
      if (value.length >= MIN_CHARACTERS.other) this.#any.add(name, value);
    }
  }

  /** For a server's stderr, an error message or a command line. */
  hideInDiagnostic(text: string): string {
    return this.#any.apply(text, marker);
  }

  hideInText(text: string, replace: (name: string, value: string) => string = marker): string {
    return this.#secret.apply(text, replace);
  }

  /** For a result or a definition. The base64 of images, audio and blobs is left alone. */
  hideInData<Value>(value: Value): Value {
    if (isDisguisedNumber(value)) return value;
    if (typeof value === "string") return this.hideInText(value) as Value;
    if (Array.isArray(value)) return value.map((item) => this.hideInData(item)) as Value;
    if (!isRecord(value)) return value;
    const encoded = value.type === "image" || value.type === "audio" ? "data" : "uri" in value && "blob";
    const fields = Object.entries(value).map(([key, each]) => [
      this.hideInText(key),
      key === encoded ? each : this.hideInData(each),
    ]);
    return Object.fromEntries(fields);
  }
}
