// Paths that a runner prints relative to a package, crate or module are given from the command's folder.
import path from "node:path";
import { expect, test } from "vitest";
import { createSourceLocator } from "../../src/system/locate-source.ts";
import { deliverLog } from "../support/logs.ts";
import { makeFolder } from "../support/thresh.ts";
import { replyTo } from "./support.ts";

const crate = (name) => ({
  [`crates/${name}/Cargo.toml`]: `[package]\nname = "${name}"`,
  [`crates/${name}/src/lib.rs`]: "",
});

test.for(["", "services/my shop/"])("a Go file is found by its package, in a module at '%s'", async (module) => {
  const cwd = makeFolder({
    [`${module}go.mod`]: "\ufeffmodule example.com/shop\r\n",
    [`${module}internal/ws/ws_test.go`]: "",
    [`${module}ws_test.go`]: "",
  });
  const { body } = await replyTo("go_whitespace", { cwd });
  expect(body).toContain(`  ${module}internal/ws/ws_test.go:3\n`);
  expect(body).toContain(`  ${module}internal/ws/ws_test.go:7: bad sum`);
});

test("a Rust frame is found from the workspace's root and from its crate", async () => {
  const root = makeFolder({ ".git": "", "Cargo.toml": "[workspace]", ...crate("fare"), ...crate("other") });
  expect((await replyTo("cargo_backtrace", { cwd: root })).body).toContain("  crates/fare/src/lib.rs:14\n");
  const inCrate = await replyTo("cargo_backtrace", { cwd: path.join(root, "crates", "fare") });
  expect(inCrate.body).toContain("  src/lib.rs:14\n  src/lib.rs:2\n");
});

test("a Java frame is found in its own module and source set", async () => {
  const cwd = makeFolder({
    "core/pom.xml": "",
    "core/src/test/java/com/example/MoneyTest.java": "",
    "kit/pom.xml": "",
    "kit/src/test/java/com/example/Wallet.java": "",
  });
  const { body } = await replyTo("maven_module", { cwd });
  expect(body).toContain(
    "  core/src/test/java/com/example/MoneyTest.java:17\n  kit/src/test/java/com/example/Wallet.java:7\n",
  );
});

test("a frame whose file is not found stays", async () => {
  const cwd = makeFolder({ "pom.xml": "", "src/test/java/com/example/MoneyTest.java": "" });
  expect((await replyTo("maven_module", { cwd })).body).toContain("  src/main/java/com/example/Wallet.java:7");
});

test("a path that fits several modules is found only with its crate or folder", () => {
  const locate = createSourceLocator(makeFolder({ ".git": "", ...crate("fare-core"), ...crate("other") }));
  const query = { candidates: ["./src/lib.rs"], folder: "" };
  expect(locate(query)).toBeUndefined();
  expect(locate({ ...query, crate: "fare_core" })).toBe("crates/fare-core/src/lib.rs");
  expect(locate({ ...query, folder: "crates/other" })).toBe("crates/other/src/lib.rs");
  expect(locate({ ...query, folder: "missing" })).toBeUndefined();
});

const failedRun = (value) => [
  "F                                                                        [100%]",
  "=================================== FAILURES ===================================",
  "____________________________________ test_a ____________________________________",
  `E   assert ${value} == 0`,
  "",
  "test_a.py:2: AssertionError",
  "1 failed in 0.01s",
];
const inMake = (folder, lines) => [
  `make[1]: Entering directory '/shop/${folder}'`,
  ...lines,
  `make[1]: Leaving directory '/shop/${folder}'`,
];

test.for([
  ["make test", [...inMake("api", failedRun(1)), ...inMake("web", failedRun(2))], ["api/", "web/"]],
  ["make test", [...inMake("api", ["cd v2 && pytest -q", ...failedRun(1)]), ...failedRun(2)], ["api/v2/", ""]],
  [
    "make -C api test; make -C web test",
    [...inMake("api", [...failedRun(1), "make: *** [Makefile:2: test] Error 1"]), ...inMake("web", failedRun(2))],
    ["api/", "web/"],
  ],
  ["cd api && make test | tail", [...failedRun(1), "make: *** [Makefile:2: test] Error 1"], ["api/"]],
  ["just test", ["cd api && pytest -q", ...failedRun(1), "pytest -q", ...failedRun(2)], ["api/", ""]],
  ["make -j test", inMake("api", inMake("web", [...failedRun(1), ...failedRun(2)])), ["", ""]],
  ['for d in api web; do (cd "$d" && pytest -q); done', [...failedRun(1), ...failedRun(2)], ["api/", "web/"]],
])("each run of `%s` has the folder that it ran in", async ([command, lines, folders]) => {
  const { text } = await deliverLog({ bytes: `${lines.join("\n")}\n`, command, exit: 1, cwd: "/shop" });
  expect([...text.matchAll(/^ {2}(\S*)test_a\.py:2/gm)].map(([, folder]) => folder)).toEqual(folders);
});

test.for(["pytest.ini", "tox.ini", "requirements.txt", "Makefile"])("a folder with a %s is a module", (manifest) => {
  const cwd = makeFolder({ ".git": "", [`api/${manifest}`]: "", "api/tests/test_a.py": "" });
  expect(createSourceLocator(cwd)({ candidates: ["tests/test_a.py"], folder: "" })).toBe("api/tests/test_a.py");
});
