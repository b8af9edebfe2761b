/** Finds Java's classes by the names of their files and the packages that those declare, whatever the source roots are. */
import path from "node:path";
import type { ImportTarget, Module, ModuleSystem } from "./module-system.ts";
import type { ProjectTree } from "./project-tree.ts";

function packageNameOf(file: string, tree: ProjectTree): string {
  return tree.remember(
    `java package ${file}`,
    () => /^\s*package\s+([\w.]+)/m.exec(tree.readSource(file)?.text ?? "")?.[1] ?? "",
  );
}

/** Any lower-case name may be a package. Whether it is the project's shows when a class is looked for in it. */
function submodule({ location }: Module, name: string, tree: ProjectTree): ImportTarget | undefined {
  if (location === undefined) return undefined;
  const classes = tree.filesWithStem(name).filter((file) => /\.(?:java|kt|scala)$/i.test(file));
  const files = classes.filter((file) => packageNameOf(file, tree) === location);
  if (files.length > 0) return { files, only: name };
  return /^\p{Ll}/u.test(name) && location !== "" ? { files: [], location: `${location}.${name}` } : undefined;
}

export const javaModules: ModuleSystem = {
  resolve: (name) => (/^\p{Ll}/u.test(name) ? { files: [], location: name } : "library"),
  submodule,
  // A class that is not public may be in any file of its folder.
  ownPackage: (file, tree) => ({
    files: tree.filesIn(path.dirname(file), ".java"),
    location: packageNameOf(file, tree),
  }),
};
