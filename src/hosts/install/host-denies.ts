/** Copies a host's read denies into `hostDeny` in our settings, which the command line obeys as well as the server. */

import { folderGlob } from "../../system/globs.ts";
import { projectSettingsPath, userSettingsPath } from "../../system/settings.ts";
import { stringsIn } from "../../system/values.ts";
import type { ConfigReader } from "../config-reader.ts";
import type { Site } from "../configs.ts";
import { isAbsoluteGlob } from "../deny-patterns.ts";
import type { Draft } from "./draft.ts";

interface DenyList {
  file: string;
  key: string;
  patterns: string[];
}

/** A project's settings are committed, so patterns with this machine's paths go to the user's, under the project's name. */
function listsFor({ host, project, isGlobal }: Site, patterns: string[]): DenyList[] {
  if (isGlobal) return [{ file: userSettingsPath(), key: host.name, patterns }];
  const inProject = `${folderGlob(project)}/`;
  const relative = patterns.map((glob) => (glob.startsWith(inProject) ? `./${glob.slice(inProject.length)}` : glob));
  return [
    { file: projectSettingsPath(project), key: host.name, patterns: relative.filter((glob) => !isAbsoluteGlob(glob)) },
    { file: userSettingsPath(), key: `${host.name} in ${project}`, patterns: relative.filter(isAbsoluteGlob) },
  ];
}

export function setHostDenies(draft: Draft, site: Site, denies: string[]): void {
  for (const { file, key, patterns } of listsFor(site, denies)) {
    const unique = [...new Set(patterns)];
    if (unique.length === 0) draft.remove(file, ["hostDeny", key], "deny patterns");
    else draft.set(file, ["hostDeny", key], unique, `deny patterns from the host's read rules: ${unique.join(", ")}`);
  }
}

/** The denies that our settings lack. They may well have more, from a teammate's own rules. */
export function missingHostDenies(configs: ConfigReader, site: Site, denies: string[]): string[] {
  // A pattern with a slash inside starts at the project, with or without a prefix that says so.
  const plain = (glob: string) => glob.replace(/^\.?\/(?=.*\/.)/, "");
  const copied = [...listsFor(site, []), ...listsFor({ ...site, isGlobal: true }, [])]
    .flatMap(({ file, key }) => stringsIn(configs.get(file, ["hostDeny", key])))
    .map(plain);
  return listsFor(site, denies).flatMap(({ patterns }) => patterns.filter((glob) => !copied.includes(plain(glob))));
}
