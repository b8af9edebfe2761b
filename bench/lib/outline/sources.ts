// Real code in each language: pinned registry releases and installed standard libraries.
import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { cached, npmSource, pypiSource, run, SCRATCH } from "../harness.ts";
import { byCtags, byGo, byPattern, byPython, byTypeScript } from "./truth.ts";

export const mavenSource = (spec) =>
  cached(`maven-${spec}`, (cwd) => {
    run("mvn", ["-q", "dependency:copy", `-Dartifact=${spec}:jar:sources`, "-DoutputDirectory=."], { cwd });
    run("jar", ["xf", readdirSync(cwd)[0]], { cwd });
  });

export const debianFiles = (name) =>
  cached(`debian-${name}`, (cwd) => {
    run("apt-get", ["download", name], { cwd });
    run("dpkg", ["-x", readdirSync(cwd)[0], "."], { cwd });
  });

/** A source package of Debian 12, fetched with lists of its own so that the machine's stay as they are. */
const debianSource = (name) =>
  cached(`debian-source-${name}`, (cwd) => {
    const lists = path.join(SCRATCH, "apt");
    const settings = {
      "Etc::sourcelist": `${lists}.list`,
      "Etc::sourceparts": "-",
      "State::lists": lists,
      Cache: lists,
    };
    const flags = Object.entries(settings).flatMap(([key, value]) => ["-o", `Dir::${key}=${value}`]);
    mkdirSync(path.join(lists, "partial"), { recursive: true });
    const keyring = "[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]";
    writeFileSync(`${lists}.list`, `deb-src ${keyring} http://deb.debian.org/debian bookworm main\n`);
    run("apt-get", [...flags, "update"]);
    run("apt-get", [...flags, "source", "--download-only", name], { cwd });
    run("tar", ["xf", readdirSync(cwd).find((file) => /\.orig\.tar\.\w+$/.test(file)), "--strip-components=1"], {
      cwd,
    });
  });

export const crateSource = (name, version) =>
  cached(`crate-${name}-${version}`, (cwd) => {
    run("cargo", ["init", "--name", "holder", "--vcs", "none"], { cwd });
    run("cargo", ["add", `${name}@=${version}`], { cwd });
    run("cargo", ["vendor"], { cwd });
  });

const pythonPath = (name) => run("python3", ["-c", `import sysconfig; print(sysconfig.get_path('${name}'))`]).trim();
const ctags = (language) => (files) => byCtags(files, language);

/** [language, file pattern, folders, the parser that gives the truth] */
export const SOURCES = [
  [
    "Python",
    /^(?!.*(site-packages|test|encodings|lib2to3)).*\.py$/,
    () => [pythonPath("stdlib"), pypiSource("pydantic==2.10.4")],
    byPython,
  ],
  ["TypeScript", /^src\/.*\.ts$/, () => [npmSource("rxjs@7.8.1"), npmSource("zod@4.6.7")], byTypeScript],
  [
    "TypeScript declarations",
    /\.d\.ts$/,
    () => [npmSource("@types/node@20.19.43"), npmSource("fastify@5.2.0")],
    byTypeScript,
  ],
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
    /\.c$/,
    () => [npmSource("hiredis@0.5.0"), debianSource("zlib"), debianSource("lua5.4"), debianSource("git")],
    ctags("C"),
  ],
  [
    "C headers",
    /^[\w-]+\.h$/,
    () => ["/usr/include", "/usr/include/linux", "/usr/include/openssl", pythonPath("include")],
    ctags("C"),
  ],
  [
    "C++",
    /\.(h|cc)$/,
    () => [npmSource("node-addon-api@8.3.0"), path.join(npmSource("leveldown@6.1.1"), "deps")],
    ctags("C++"),
  ],
  [
    "C++ headers",
    /^(v8|gtest|stl_)[\w-]*\.h$/,
    () => [path.join(process.execPath, "../../include/node"), "/usr/include/gtest", "/usr/include/c++/12/bits"],
    ctags("C++"),
  ],
  [
    "C#",
    /\.cs$/,
    () => ["edge-js@23.1.0", "com.cysharp.unitask@2.2.5", "com.neuecc.unirx@7.1.0"].map(npmSource),
    ctags("C#"),
  ],
  ["Ruby", /\.rb$/, () => [debianFiles("ruby-activesupport"), debianFiles("ruby-rack")], ctags("Ruby")],
  ["PHP", /\.php$/, () => [debianFiles("php-twig"), debianFiles("php-monolog")], ctags("PHP")],
  ["Kotlin", /\.kt$/, () => [mavenSource("com.squareup.okhttp3:okhttp:4.12.0")], ctags("Kotlin")],
  [
    "Scala",
    /\.scala$/,
    () => [mavenSource("org.scala-lang:scala-library:2.13.15"), mavenSource("org.scala-lang:scala3-library_3:3.3.4")],
    byPattern(/^ {0,2}(?:[a-z]+(?:\[\w+\])? )*(?:def|class|object|trait) (\w+)/),
  ],
  ["Bash", /\.(sh|bash)$/, () => [debianFiles("bats"), debianSource("git")], ctags("Sh")],
  ["Lua", /\.lua$/, () => [debianFiles("lua-penlight")], ctags("Lua")],
  ["Elixir", /^lib\/\w+\/lib\/.*\.ex$/, () => [debianSource("elixir-lang")], ctags("Elixir")],
  [
    "Zig",
    /^ziglang\/lib\/std\/\w+\.zig$/,
    () => [pypiSource("ziglang==0.13.0")],
    byPattern(/^(?:(?:pub )?| {4}pub )(?:inline )?(?:fn|const) (\w+)/),
  ],
  [
    "Dart",
    /\.dart$/,
    () => ["flet-charts==0.80.0", "flet-map==0.80.0"].map(pypiSource),
    byPattern(/^(?:(?:abstract )?class| {0,2}[\w<>?]+) (\w+)(?:\(| extends| \{)/),
  ],
  ["Vue", /\.vue$/, () => [npmSource("vitepress@1.5.0")], byTypeScript],
  ["Svelte", /\.svelte$/, () => [npmSource("bits-ui@0.22.0")], byTypeScript],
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
