// Real code in each language: pinned registry releases and installed standard libraries.
import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { cached, npmSource, pypiSource, run } from "../harness.ts";
import { byCtags, byGo, byPython, byTypeScript } from "./truth.ts";

const mavenSource = (spec) =>
  cached(`maven-${spec}`, (cwd) => {
    run("mvn", ["-q", "dependency:copy", `-Dartifact=${spec}:jar:sources`, "-DoutputDirectory=."], { cwd });
    run("jar", ["xf", readdirSync(cwd)[0]], { cwd });
  });

const debianFiles = (name) =>
  cached(`debian-${name}`, (cwd) => {
    run("apt-get", ["download", name], { cwd });
    run("dpkg", ["-x", readdirSync(cwd)[0], "."], { cwd });
  });

const crateSource = (name, version) =>
  cached(`crate-${name}-${version}`, (cwd) => {
    run("cargo", ["init", "--name", "holder", "--vcs", "none"], { cwd });
    run("cargo", ["add", `${name}@=${version}`], { cwd });
    run("cargo", ["vendor"], { cwd });
  });

const pythonLibrary = () => run("python3", ["-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"]).trim();
const ctags = (language) => (files) => byCtags(files, language);

/** [language, file pattern, folders, the parser that gives the truth] */
export const SOURCES = [
  [
    "Python",
    /^(?!.*(site-packages|test|encodings|lib2to3)).*\.py$/,
    () => [pythonLibrary(), pypiSource("pydantic==2.10.4")],
    byPython,
  ],
  ["TypeScript", /^src\/.*\.ts$/, () => [npmSource("rxjs@7.8.1"), npmSource("zod@4.6.7")], byTypeScript],
  ["TSX", /^src\/.*\.tsx$/, () => [npmSource("@tanstack/react-router@1.95.1")], byTypeScript],
  [
    "JavaScript",
    /^lib\/.*\.js$/,
    () => ["express@4.21.2", "axios@1.7.9", "eslint@9.17.0"].map(npmSource),
    byTypeScript,
  ],
  [
    "Go",
    /^(net|go|encoding|sync)\/(?!.*(testdata|_test)).*\.go$/,
    () => [path.join(run("go", ["env", "GOROOT"]).trim(), "src")],
    byGo,
  ],
  ["Rust", /^vendor\/.*\/src\/.*\.rs$/, () => [crateSource("regex", "1.11.1")], ctags("Rust")],
  ["Java", /\.java$/, () => [mavenSource("org.apache.commons:commons-lang3:3.17.0")], ctags("Java")],
  [
    "C",
    /^deps\/libgit2\/src\/libgit2\/\w+\.c$|^(ext|src)\/.*\.c$/,
    () => [npmSource("hiredis@0.5.0"), npmSource("tree-sitter-python@0.23.6"), pypiSource("cython==3.0.11")],
    ctags("C"),
  ],
  ["C headers", /^\w+\.h$/, () => ["/usr/include"], ctags("C")],
  [
    "C++",
    /\.(h|cc)$/,
    () => [npmSource("node-addon-api@8.3.0"), path.join(npmSource("leveldown@6.1.1"), "deps")],
    ctags("C++"),
  ],
  ["C#", /\.cs$/, () => [npmSource("edge-js@23.1.0"), npmSource("jp.keijiro.klak.motion@1.1.1")], ctags("C#")],
  ["Ruby", /\.rb$/, () => [debianFiles("ruby-activesupport"), debianFiles("ruby-rack")], ctags("Ruby")],
  ["PHP", /\.php$/, () => [debianFiles("php-twig"), debianFiles("php-monolog")], ctags("PHP")],
  ["Kotlin", /\.kt$/, () => [mavenSource("com.squareup.okhttp3:okhttp:4.12.0")], ctags("Kotlin")],
  ["Scala", /\.scala$/, () => [mavenSource("org.scala-lang:scala-library:2.13.15")]],
  ["Bash", /\.sh$/, () => [debianFiles("git"), debianFiles("libtool"), debianFiles("bats")], ctags("Sh")],
  ["Lua", /\.lua$/, () => [debianFiles("lua-penlight")], ctags("Lua")],
  ["Elixir", /\.exs?$/, () => [npmSource("live_svelte@0.14.1")], ctags("Elixir")],
  ["Zig", /^ziglang\/lib\/std\/\w+\.zig$/, () => [pypiSource("ziglang==0.13.0")]],
  ["Dart", /\.dart$/, () => [pypiSource("flet-charts==0.80.0")]],
  ["Vue", /\.vue$/, () => [npmSource("vitepress@1.5.0")]],
  ["Svelte", /\.svelte$/, () => [npmSource("bits-ui@0.22.0")]],
];

const FILES_PER_FOLDER = 40;

/** Evenly spread through each folder's files of 2 to 200 KB, in name order. */
export function sampleFiles(folders, pattern) {
  return folders.flatMap((folder) => {
    const files = readdirSync(folder, { recursive: true })
      .filter((name) => pattern.test(name))
      .sort()
      .map((name) => path.join(folder, name))
      .filter((file) => {
        const size = statSync(file, { throwIfNoEntry: false })?.size;
        return size > 2000 && size < 200_000 && statSync(file).isFile();
      });
    return files.filter((_, index) => index % Math.ceil(files.length / FILES_PER_FOLDER) === 0);
  });
}
