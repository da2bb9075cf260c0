// Finds the files of benchmarks. Where there are too many to read, neighbours speak for them.
import { literalGlob, NOT_FOREIGN } from '../../common/repository-files.js';
import type { FindSuites } from '../../language.js';
import {
  CONVENTIONAL_NAME,
  candidatesOf,
  type Group,
  groupsOf,
  HELPER,
  hasBenchmarkWord,
  MAX_READS,
  readOutlines,
} from './candidates.js';
import { CONVENTIONAL } from './outline.js';
import { type Roles, rolesOf } from './roles.js';

/** Both sides must run one copy of these too. What the benchmarks measure is never among them. */
function helpersOf(benchmarks: string[], { partsOf, reachesLibrary }: Roles): string[] {
  const helpers = benchmarks.flatMap((path) => {
    const folder = /^(.*\/)?_*bench(es|marks?)?_*\//i.exec(path)?.[0];
    return partsOf(path).filter(
      (part) => (folder && part.startsWith(folder)) || (hasBenchmarkWord(part) && reachesLibrary(part)),
    );
  });
  return [...new Set(helpers)].filter((path) => !benchmarks.includes(path));
}

/** A glob lets a file that only the base has show as removed. Among helpers, that file could as well be one of them. */
function globsFor({ pattern, members }: Group, wanted: Set<string>): string[] {
  const others = members.filter((path) => !wanted.has(path));
  const isSafe = others.length === 0 || wanted.size > MAX_READS;
  if (!pattern || !isSafe) return [...wanted].map(literalGlob);
  return [literalGlob(pattern.folder) + pattern.name, ...others.map((path) => `!${literalGlob(path)}`)];
}

export const discover: FindSuites = async (files) => {
  const scripts = candidatesOf(files);
  const groups = groupsOf(scripts);
  const outlines = await readOutlines(files, groups);
  const roles = rolesOf(outlines);
  const verdicts = new Map([...outlines.keys()].map((path) => [path, roles.roleOf(path) === 'benchmark']));
  const helpers = new Set(
    [...outlines.keys()].filter((path) => roles.roleOf(path) === 'helper' && !CONVENTIONAL.test(path)),
  );
  const allAgree = (paths: string[], least: number): boolean => {
    const read = paths.filter((path) => verdicts.has(path) && !HELPER.test(path) && !helpers.has(path));
    return read.length >= least && read.every((path) => verdicts.get(path));
  };

  const isConventionKept = allAgree(
    scripts.filter((path) => CONVENTIONAL.test(path)),
    1,
  );
  const globs = isConventionKept ? [`**/${CONVENTIONAL_NAME}`] : [];
  let unread = 0;
  for (const { pattern, members } of groups) {
    const isConventional = pattern?.name === CONVENTIONAL_NAME;
    if (isConventional && isConventionKept) continue;
    const isTrusted = pattern !== null && allAgree(members, isConventional ? 1 : 3);
    const wanted = members.filter((path) => verdicts.get(path) ?? (isTrusted && !HELPER.test(path)));
    if (!isTrusted) unread += members.filter((path) => !verdicts.has(path)).length;
    globs.push(...globsFor({ pattern, members }, new Set(wanted)));
  }
  if (globs.some((glob) => glob.includes('*.'))) globs.push(NOT_FOREIGN);
  const comment = unread > 0 ? `Files that might be benchmarks too, but were not read: ${unread}.` : undefined;
  if (globs.length === 0) return [];
  const shared = helpersOf(
    scripts.filter((path) => verdicts.get(path)),
    roles,
  ).map(literalGlob);
  // The configuration is written as text, in which this is a boolean.
  const suite = { ...(shared.length > 0 && { files: shared }), benchmarks: [{ javascript: globs, optional: 'true' }] };
  return [{ name: 'javascript', suite, comment }];
};
