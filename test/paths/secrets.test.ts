// The secret-file rule, by a file's name and by its contents.
import path from "node:path";
import { expect, test } from "vitest";
import { isPrivateKey, isSecretName } from "../../src/system/secrets.ts";
import { readTextFile } from "../../src/system/text-file.ts";
import { makeFolder } from "../support/thresh.ts";

test.for([
  ".env",
  ".ENV.local",
  ".envrc",
  ".env.examples",
  ".env.sample.prod.bak",
  "id_rsa",
  "id_ed25519_work-laptop",
  "server.PEM",
  "example.key",
])("%s is a secret file", (name) => {
  expect(isSecretName(name)).toBe(true);
});

test.for([".env.example", ".env-sample.json", ".env.local.dist", "app.env.ts", "id_rsa.pub", "valid_rsa", "a.key.ts"])(
  "%s is no secret file",
  (name) => {
    expect(isSecretName(name)).toBe(false);
  },
);

const KEY = "-----BEGIN OPENSSH PRIVATE KEY-----\nabc\n";
const ACCOUNT = { type: "service_account", private_key: KEY };

test.for([
  ["a key", KEY, true],
  ["a key after blank lines", "\n \n-----BEGIN PRIVATE KEY-----\n", true],
  ["a PuTTY key", "PuTTY-User-Key-File-3: ssh-ed25519\n", true],
  ["a service account", JSON.stringify(ACCOUNT), true],
  ["an indented service account", `\n ${JSON.stringify(ACCOUNT, null, 2)}`, true],
  ["a certificate", "-----BEGIN CERTIFICATE-----\n", false],
  ["code that mentions a key", `const header = "${KEY}`, false],
  ["code that mentions an account", `const sample = ${JSON.stringify(ACCOUNT)}`, false],
  ["other JSON", '{"private_key": "$KEY"}', false],
  ["a long schema with a sample", JSON.stringify({ description: "x".repeat(1000), sample: ACCOUNT }), false],
])("%s", ([, text, expected]) => {
  expect(isPrivateKey(text)).toBe(expected);
});

test.for([
  ["sub", "sub is not a regular file. Pass the path of a file."],
  ["long", "long is too large (51 bytes; the limit is 50 bytes). Use grep or sed on it."],
  ["logo", "logo is a binary file (6 bytes). Pass a text file."],
  ["deploy", "deploy is refused: it is a private key. Ask the user instead."],
])("%s is not read as text", ([name, message]) => {
  const files = { "sub/a": "", long: "x".repeat(51), logo: Buffer.from([0x89, 0x50, 0, 0, 1, 2]), deploy: KEY };
  expect(() => readTextFile(path.join(makeFolder(files), name), name, 50)).toThrow(message);
});

test("a text file is read up to the limit itself", () => {
  expect(readTextFile(path.join(makeFolder({ a: "café" }), "a"), "a", 5)).toBe("café");
});
