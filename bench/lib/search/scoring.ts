// The public query set, and the measures of a ranking.
import { readFileSync } from "node:fs";
import path from "node:path";
import { npmSource, pypiSource } from "../harness.ts";

/** The sets in `folder`'s code-queries.json. */
export function publicSets(folder) {
  const packages = JSON.parse(readFileSync(path.join(folder, "code-queries.json"), "utf8"));
  return packages.map(({ registry, package: name, version, root, queries }) => {
    const source = registry === "npm" ? npmSource(`${name}@${version}`) : pypiSource(`${name}==${version}`);
    return { name, root: path.join(source, root), queries };
  });
}

/** NDCG@10 over distinct files, with binary gain. */
export function ndcg(files, relevant) {
  const gain = (list) =>
    list.slice(0, 10).reduce((sum, file, rank) => sum + (relevant.includes(file) ? 1 / Math.log2(rank + 2) : 0), 0);
  return gain(files) / gain(relevant);
}

export const mean = (values) => values.reduce((sum, value) => sum + Number(value), 0) / values.length;
