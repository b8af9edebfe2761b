/** The first lines of a monorepo's map: its packages, and which of them depends on which. */
import { minus, type Size } from "../../text/size.ts";
import { plural } from "../../text/words.ts";
import { sizeOfText, takeFitting } from "../budget.ts";
import { groupBy } from "../group-by.ts";
import type { ProjectPackage } from "../resolve/modules/packages.ts";
import type { ProjectTree } from "../resolve/modules/project-tree.ts";

/** Samples of a package, which a repository with one real package may hold any number of. */
const SAMPLE_FOLDER = /(?:^|\/)(?:tests?|__tests__|testdata|_*fixtures?_*|templates?)\/./;

const SAME_ECOSYSTEM: Record<string, string> = { "build.gradle.kts": "build.gradle", "setup.py": "pyproject.toml" };

const ecosystemOf = ({ manifestName }: ProjectPackage) => SAME_ECOSYSTEM[manifestName] ?? manifestName;

/** Empty unless the tree holds several packages. Those that most others depend on come first. */
export function describePackages(tree: ProjectTree, room: Size): string {
  const folderOf = ({ folder }: ProjectPackage) => tree.workspace.display(folder);
  const named = tree.packages.filter((each) => each.name && !SAMPLE_FOLDER.test(folderOf(each)));
  // One package may have two manifests, such as a pyproject.toml and a setup.py.
  const packages = [...groupBy(named, (each) => [`${each.folder} ${ecosystemOf(each)}`]).values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({ ...first, dependencies: same.flatMap(({ dependencies }) => dependencies) })),
  );
  if (new Set(packages.map(folderOf)).size < 2) return "";
  const dependsOn = (user: ProjectPackage, used: ProjectPackage) =>
    user !== used && ecosystemOf(user) === ecosystemOf(used) && user.dependencies.includes(used.name ?? "");
  const rows = packages
    .map((each) => {
      const used = packages.filter((other) => dependsOn(each, other)).map(({ name }) => name);
      const row = `${folderOf(each)}/ ${each.name}${used.length > 0 ? ` -> ${[...new Set(used)].join(", ")}` : ""}`;
      return { row, userCount: packages.filter((other) => dependsOn(other, each)).length };
    })
    .sort((a, b) => b.userCount - a.userCount)
    .map(({ row }) => row);
  const heading = `[${plural(rows.length, "package")}: folder, name -> those of them that it depends on]`;
  const noteFor = (count: number) => `[and ${plural(count, "more package")}: map a folder, or raise max_tokens]`;
  const shown = takeFitting(rows, minus(room, sizeOfText(`${heading}\n${noteFor(rows.length)}`)));
  return [heading, ...shown, ...(shown.length < rows.length ? [noteFor(rows.length - shown.length)] : [])].join("\n");
}
