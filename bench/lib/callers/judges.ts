// Real packages, each with the compiler or language server that judges it. A judge gives:
//   definitions: { place, name, kind, same, bases }, where `same` identifies it and its overloads, and `bases` what it implements
//   uses: { place, name, targets, isImport }, where `targets` is empty if the judge cannot tell
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { cached, npmSource, pypiSource, run, SCRATCH } from "../harness.ts";
import { mavenSource } from "../outline/sources.ts";
import { judgeByPyright } from "./python.ts";
import { judgeByTypeScript } from "./typescript.ts";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/** A copy of `parts` of a folder, without its build output. */
const copyOf = (name, source, parts) =>
  cached(`callers-${name}`, (folder) =>
    run("cp", ["-R", "--no-preserve=mode", ...parts.map((part) => `${source()}/${part}`), folder]),
  );

function judgeByGo(root) {
  const folder = cached("callers-go-judge", (cwd) => {
    copyFileSync(here("judge.go"), path.join(cwd, "judge.go"));
    run("go", ["mod", "init", "judge"], { cwd });
    run("go", ["get", "golang.org/x/tools/go/packages@v0.40.0"], { cwd });
    run("go", ["build", "-o", "judge"], { cwd });
  });
  return JSON.parse(run(path.join(folder, "judge"), [], { cwd: root }));
}

function judgeByJavac(root, files) {
  const rows = run("java", [here("Judge.java"), ...files], { cwd: root })
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return { definitions: rows.filter((row) => row.kind), uses: rows.filter((row) => row.targets) };
}

const goModule = (spec) => JSON.parse(run("go", ["mod", "download", "-json", spec], { cwd: SCRATCH })).Dir;

const LANGUAGES = {
  TypeScript: {
    files: /\.tsx?$/,
    judge: judgeByTypeScript,
    fetch: (spec) => copyOf(spec, () => npmSource(spec), ["src"]),
  },
  JavaScript: {
    files: /\.js$/,
    judge: judgeByTypeScript,
    fetch: (spec) => copyOf(spec, () => npmSource(spec), ["lib"]),
  },
  Python: { files: /\.py$/, judge: judgeByPyright, fetch: pypiSource },
  Go: { files: /\.go$/, judge: judgeByGo, fetch: (spec) => copyOf(spec, () => goModule(spec), ["."]) },
  Java: { files: /(?<!module-info)\.java$/, judge: judgeByJavac, fetch: mavenSource },
};

/** The resolver was written against the first set, and corrected after a run of the second. The third is held out. */
export const PACKAGES = {
  development: {
    TypeScript: ["rxjs@7.8.1", "@tanstack/query-core@5.62.0", "mobx@6.13.5"],
    JavaScript: ["axios@1.7.9", "undici@6.21.0"],
    Python: ["flask==3.1.0", "httpx==0.28.1", "rich==13.9.4", "requests==2.32.3"],
    Go: ["github.com/gin-gonic/gin@v1.10.0", "go.uber.org/zap@v1.27.0"],
    Java: ["com.google.code.gson:gson:2.11.0"],
  },
  "second look": {
    TypeScript: ["@trpc/server@10.45.2", "@apollo/server@4.11.2", "prosemirror-view@1.37.1", "@lumino/widgets@2.5.0"],
    JavaScript: ["eslint@9.17.0", "mocha@10.8.2"],
    Python: ["werkzeug==3.1.3", "jinja2==3.1.5", "starlette==0.45.2", "celery==5.4.0"],
    Go: ["github.com/spf13/afero@v1.11.0", "github.com/labstack/echo/v4@v4.13.3", "go.etcd.io/bbolt@v1.3.11"],
    Java: ["org.jsoup:jsoup:1.18.3"],
  },
  "held out": {
    TypeScript: [
      "@reduxjs/toolkit@2.5.0",
      "prosemirror-model@1.24.1",
      "immer@10.1.1",
      "@tanstack/form-core@0.41.0",
      "parchment@3.0.0",
    ],
    JavaScript: ["ws@8.18.0", "postcss@8.4.49"],
    Python: ["click==8.1.8", "urllib3==2.3.0", "anyio==4.8.0", "markdown-it-py==3.0.0"],
    Go: ["github.com/go-chi/chi/v5@v5.2.0", "github.com/sirupsen/logrus@v1.9.3", "github.com/yuin/goldmark@v1.7.8"],
    Java: ["com.squareup:javapoet:1.13.0"],
  },
};

/** The package's folder and the judge's findings, which are kept between runs. */
export async function judgePackage(language, spec) {
  const { files: pattern, judge, fetch } = LANGUAGES[language];
  const root = fetch(spec);
  const file = path.join(
    cached(`callers-judged-${spec}`, () => {}),
    "judged.json",
  );
  if (readdirSync(path.dirname(file)).length === 0) {
    const files = readdirSync(root, { recursive: true })
      .filter((name) => pattern.test(name))
      .sort();
    writeFileSync(file, JSON.stringify(await judge(root, files)));
  }
  const { definitions, uses } = JSON.parse(readFileSync(file, "utf8"));
  // `go test` generates a main package, outside the module.
  return { root, definitions, uses: uses.filter(({ place }) => !place.startsWith("..")) };
}
