/** Finds Python's modules: relative to the file, under the project's source roots, or in a virtual environment. */
import path from "node:path";
import { foldersUpFrom } from "../../../system/paths.ts";
import { type ImportTarget, type Module, type ModuleSystem, notFound, notInstalled } from "./module-system.ts";
import { normalisePythonName } from "./packages.ts";
import type { ProjectTree } from "./project-tree.ts";

const EXTENSIONS = [".py", ".pyi"];
const ENVIRONMENT_NAMES = [".venv", "venv", "env", ".env"];

const STANDARD_LIBRARY = new Set(
  (
    "__future__ _thread abc argparse array ast asynchat asyncio asyncore atexit base64 bdb binascii bisect builtins " +
    "bz2 cProfile calendar cgi cgitb cmath cmd code codecs codeop collections colorsys compileall concurrent " +
    "configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal " +
    "difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch " +
    "fractions ftplib functools gc getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http imaplib " +
    "imghdr imp importlib inspect io ipaddress itertools json keyword linecache locale logging lzma mailbox marshal " +
    "math mimetypes mmap modulefinder msvcrt multiprocessing netrc ntpath numbers operator optparse os pathlib pdb " +
    "pickle pickletools pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile " +
    "pydoc queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve " +
    "shlex shutil signal site smtplib socket socketserver sqlite3 ssl stat statistics string stringprep struct " +
    "subprocess symtable sys sysconfig syslog tarfile telnetlib tempfile termios textwrap threading time timeit " +
    "tkinter token tokenize tomllib trace traceback tracemalloc tty turtle types typing unicodedata unittest urllib " +
    "uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib " +
    "zoneinfo "
  ).split(" "),
);

const isPackage = (folder: string, tree: ProjectTree) => tree.isFile(path.join(folder, "__init__.py"));

/** A package, a module, or a namespace package, which is a folder with no file of its own. */
function moduleAt(base: string, tree: ProjectTree): Module | undefined {
  const filesAt = (stem: string) => EXTENSIONS.map((extension) => stem + extension).filter((file) => tree.isFile(file));
  const own = filesAt(path.join(base, "__init__"));
  if (own.length > 0) return { files: own, location: base };
  const files = filesAt(base);
  if (files.length > 0) return { files };
  return tree.isFolder(base) ? { files: [], location: base } : undefined;
}

/** The folders that may be on the module path when `from` runs, the likeliest first. */
function sourceRootsFor(from: string, top: string, tree: ProjectTree): string[] {
  const above = foldersUpFrom(path.dirname(from)).filter((folder) => tree.workspace.contains(folder));
  // A root may itself be a package, and is then imported by its own name.
  const outer = above.filter((folder) => path.basename(folder) === top).map((folder) => path.dirname(folder));
  const near = above.flatMap((folder) => [folder, path.join(folder, "src"), path.join(folder, "lib")]);
  const packages = tree.foldersNamed(top).filter((folder) => isPackage(folder, tree));
  const roots = [...near, ...outer, ...packages.map((folder) => path.dirname(folder))];
  return roots.filter((folder) => tree.workspace.roots.includes(folder) || !isPackage(folder, tree));
}

function findOwn(parts: string[], from: string, tree: ProjectTree): Module | undefined {
  const [top = ""] = parts;
  const isStandard = STANDARD_LIBRARY.has(top);
  const roots = sourceRootsFor(from, top, tree).filter((root) => !(isStandard && isPackage(root, tree)));
  const modules = roots.flatMap((root) => moduleAt(path.join(root, ...parts), tree) ?? []);
  const holdsCode = ({ location = "" }: Module) =>
    tree.files.some((file) => file.startsWith(location + path.sep) && file.endsWith(".py"));
  return modules.find(({ files }) => files.length > 0) ?? (isStandard ? undefined : modules.find(holdsCode));
}

const isInSitePackages = (file: string) => path.basename(path.dirname(file)) === "site-packages";

function sitePackagesFor(from: string, tree: ProjectTree): string[] {
  const own = foldersUpFrom(from).find(isInSitePackages);
  if (own) return [path.dirname(own)];
  const holders = [
    ...foldersUpFrom(path.dirname(from)).filter((each) => tree.workspace.contains(each)),
    ...tree.workspace.roots,
  ];
  const environmentsIn = (folder: string) =>
    tree.remember(`environments ${folder}`, () =>
      [...tree.namesIn(folder)]
        .filter(
          (name) =>
            ENVIRONMENT_NAMES.includes(name) ||
            (/env/i.test(name) && tree.isFile(path.join(folder, name, "pyvenv.cfg"))),
        )
        .map((name) => path.join(folder, name)),
    );
  const active = [process.env.VIRTUAL_ENV, process.env.CONDA_PREFIX].flatMap((folder) => folder || []);
  return [...holders.flatMap(environmentsIn), ...active].flatMap((environment) => [
    ...[...tree.namesIn(path.join(environment, "lib"))].map((name) =>
      path.join(environment, "lib", name, "site-packages"),
    ),
    path.join(environment, "Lib", "site-packages"),
  ]);
}

function findInstalled(parts: string[], from: string, tree: ProjectTree): ImportTarget {
  const [top = ""] = parts;
  for (const folder of sitePackagesFor(from, tree)) {
    const installed = moduleAt(path.join(folder, top), tree);
    if (!installed) continue;
    if (!tree.openPackage(installed.location ?? installed.files[0] ?? "", EXTENSIONS, isInSitePackages))
      return "library";
    return moduleAt(path.join(folder, ...parts), tree) ?? "library";
  }
  const isDeclared = tree.packages.some(({ dependencies }) => dependencies.includes(normalisePythonName(top)));
  return {
    ...notInstalled(top, isDeclared),
    reason: `${top} is not installed in a virtual environment of the project`,
  };
}

export const pythonModules: ModuleSystem = {
  resolve(specifier, from, tree) {
    const dots = specifier.length - specifier.replace(/^\.+/, "").length;
    const parts = specifier.split(".").filter(Boolean);
    if (dots > 0) return moduleAt(path.resolve(from, "../".repeat(dots), ...parts), tree) ?? notFound(specifier);
    const own = foldersUpFrom(from).some(isInSitePackages) ? undefined : findOwn(parts, from, tree);
    if (own) return own;
    return STANDARD_LIBRARY.has(parts[0] ?? "") ? "library" : findInstalled(parts, from, tree);
  },
  submodule: ({ location }, name, tree) => (location ? moduleAt(path.join(location, name), tree) : undefined),
};
