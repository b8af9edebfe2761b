import path from "node:path";
import { expect, test } from "vitest";
import { platformFolders } from "../../src/system/folders.ts";
import { isInside } from "../../src/system/paths.ts";
import { quoteWords, shellInvocation } from "../../src/system/shell.ts";
import { findTestCommand } from "../../src/system/test-command.ts";
import { makeFolder } from "../support/thresh.ts";

const WINDOWS = { platform: "win32", home: "C:\\Users\\dev", env: {} };

test.for([
  [WINDOWS, "C:\\Users\\dev\\AppData\\Roaming\\thresh", "C:\\Users\\dev\\AppData\\Local\\thresh"],
  [{ ...WINDOWS, env: { APPDATA: "D:\\r", LOCALAPPDATA: "D:\\l" } }, "D:\\r\\thresh", "D:\\l\\thresh"],
  [{ platform: "darwin", home: "/u", env: {} }, "/u/.config/thresh", "/u/Library/Application Support/thresh"],
  [{ platform: "linux", home: "/u", env: {} }, "/u/.config/thresh", "/u/.local/state/thresh"],
  [{ platform: "linux", home: "/u", env: { XDG_CONFIG_HOME: "/c", XDG_STATE_HOME: "/s" } }, "/c/thresh", "/s/thresh"],
])("config and state folders %#", ([machine, config, state]) => {
  expect(platformFolders(machine)).toEqual({ config, state });
});

test.for([
  ["c:\\WORK\\app\\src\\a.ts", true],
  ["C:/work/app/..data/a.ts", true],
  ["C:\\work\\app2\\a.ts", false],
  ["D:\\work\\app\\a.ts", false],
  ["\\\\server\\share\\a.ts", false],
])("%s inside a Windows root: %s", ([file, expected]) => {
  expect(isInside("C:\\work\\app", file, path.win32)).toBe(expected);
});

test("Windows commands go to PowerShell, quoted its way", () => {
  const [program, args] = shellInvocation("npm test", WINDOWS);
  expect(program).toBe("powershell.exe");
  expect(args.at(-1)).toMatch(/^npm test\n.*exit \$LASTEXITCODE/);
  expect(quoteWords(["C:\\my tools\\x.exe", "it's", "$env:A"], "win32")).toBe(
    "& 'C:\\my tools\\x.exe' 'it''s' '$env:A'",
  );
});

test.for([
  [{ "package.json": '\ufeff{"scripts":{"test":"jest"}}' }, "npm test"],
  [{ "package.json": '{"scripts":{"test":"vitest"}}', "pnpm-lock.yaml": "" }, "pnpm test"],
  [{ "package.json": '{"scripts":{"test":"echo no test specified"}}', "go.mod": "" }, "go test ./..."],
  [{ "Cargo.toml": "" }, "cargo test"],
  [{ "pom.xml": "" }, "mvn -B test"],
  [{ "tests/test_a.py": "" }, "python3 -m pytest"],
  [{ "pyproject.toml": "", "uv.lock": "" }, "uv run pytest"],
  [{ "setup.py": "", ".venv/bin/python": "" }, ".venv/bin/python -m pytest"],
  [{ Makefile: "check:\n\ttrue\n", test: "a script" }, "make check"],
])("the project's own test command %#", ([files, command]) => {
  const root = makeFolder({ ...files, "src/deep/a.txt": "" });
  expect(findTestCommand(path.join(root, "src", "deep"), root)).toEqual({ command, cwd: root });
});
