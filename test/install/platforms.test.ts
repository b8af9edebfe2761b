// What differs on Windows and macOS. The logic runs here; the programs of those systems are played by scripts.
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { fromReadPattern } from "../../src/hosts/claude-code/rules.ts";
import { Draft } from "../../src/hosts/install/draft.ts";
import { lastingNodePath } from "../../src/hosts/install/launcher.ts";
import { hostNamed } from "../../src/hosts/list.ts";
import { shellInvocation } from "../../src/system/shell.ts";
import { makeFolder } from "../support/thresh.ts";
import { makeMachine } from "./machine.ts";

function makePrograms(scripts) {
  const folder = makeFolder(scripts);
  for (const name of Object.keys(scripts)) chmodSync(path.join(folder, name), 0o755);
  return folder;
}

test("the plain hook needs no shell, and covers PowerShell", async () => {
  const { init, json } = makeMachine();
  await init("claude-code");
  const [{ matcher, hooks }] = json("my café/.claude/settings.json").hooks.PostToolUse;
  expect(matcher.split("|")).toEqual(expect.arrayContaining(["Bash", "PowerShell", "Read"]));
  expect(hooks).toEqual([
    { type: "command", command: process.execPath, args: [expect.stringMatching(/claude-hook\.cjs$/)] },
  ]);
});

test.for([
  ["//c/Users/a/**", "win32", "c:/Users/a/**"],
  ["//c/Users/a/**", "linux", "/c/Users/a/**"],
  ["//**/*.pfx", "win32", "**/*.pfx"],
])("Read(%s) on %s is our %s", ([pattern, platform, glob]) => {
  expect(fromReadPattern(pattern, platform)).toBe(glob);
});

test("Claude Code's rules are read from the registry and from a managed plist", async () => {
  const rules = (name) => JSON.stringify({ permissions: { deny: [`Read(${name})`] } });
  const folder = makePrograms({
    plutil: `#!/bin/sh\necho '${rules("plist")}'`,
    "System32/reg.exe": `#!/bin/sh\ncase "$2" in HKLM*ClaudeCode) printf '\\r\\nKEY\\r\\n    Settings    REG_SZ    %s\\r\\n' '${rules("registry")}';; *) exit 1;; esac`,
  });
  const host = hostNamed("claude-code");
  const configs = new Draft();
  configs.replace("/Library/Managed Preferences/com.anthropic.claudecode.plist", Buffer.from("bplist00"), "");
  const deniesOn = async (platform) => {
    const machine = { platform, home: folder, env: { PATH: folder, SystemRoot: folder } };
    return (await host.rules()).readDenies(configs, { host, machine, project: folder, isGlobal: true });
  };
  expect([await deniesOn("darwin"), await deniesOn("win32")]).toEqual([["plist"], ["registry"]]);
});

test("commands go to PowerShell 7 where it is installed, since 5.1 has no &&", () => {
  const folder = makePrograms({ "pwsh.exe": "", "PowerShell/7/pwsh.exe": "" });
  const shellWith = (env) => shellInvocation("a && b", { platform: "win32", home: "", env })[0];
  expect(shellWith({ Path: `/none;${folder}` })).toBe(path.join(folder, "pwsh.exe"));
  expect(shellWith({ ProgramFiles: folder })).toBe(path.join(folder, "PowerShell/7/pwsh.exe"));
  expect(shellWith({})).toBe("powershell.exe");
});

test("a local entry names Node by a link that outlasts an upgrade", () => {
  const brew = makePrograms({ "Cellar/node@22/22.1.0/bin/node": "", "other/node": "" });
  const real = path.join(brew, "Cellar/node@22/22.1.0/bin/node");
  const link = (name, target) => {
    mkdirSync(path.dirname(path.join(brew, name)), { recursive: true });
    symlinkSync(target, path.join(brew, name));
  };
  const nodeWith = (...folders) => {
    const env = { PATH: folders.map((folder) => path.join(brew, folder)).join(":") };
    return path.relative(brew, lastingNodePath({ platform: "darwin", env }, real));
  };
  link("bin/node", real);
  link("fnm_multishells/1/node", real);
  expect(nodeWith("other", "fnm_multishells/1", "bin")).toBe("bin/node");
  expect(nodeWith("other")).toBe("Cellar/node@22/22.1.0/bin/node");
  expect(lastingNodePath({ platform: "linux", env: { PATH: `/bin:${path.dirname(process.execPath)}` } })).toBe(
    process.execPath,
  );
  const startedAs = path.join(brew, "bin/node");
  expect(lastingNodePath({ platform: "darwin", env: {} }, real, startedAs)).toBe(startedAs);
  link("opt/node@22", path.join(brew, "Cellar/node@22/22.1.0"));
  expect(nodeWith("other")).toBe("opt/node@22/bin/node");
});
