// Both sides must run the same benchmark, so the last commit's copy of a suite's own files is laid over the others.

import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Suite, slicingOf } from '@perfbot/config';
import { caughtFailure, type Failure } from '@perfbot/contracts';
import { pathMatcher } from '@perfbot/contracts/globs';
import { nameFor } from '@perfbot/sandbox';
import { layInto, removeFrom } from '../git/checkout.js';
import type { GitRepository } from '../git/repository.js';
import type { Layer, SideFolder } from '../side-builder.js';

export interface SharedFiles extends Layer {
  paths: string[];
}

export interface SharedFilesOfSides {
  /** For each side, the files that it gets from the last one, or null for none. */
  layers: (SharedFiles | null)[];
  /** Of the last side's files, where the suite has any globs for them. */
  hash?: string;
}

export async function findSharedFiles(
  repository: GitRepository,
  sides: SideFolder[],
  suite: Suite | null,
): Promise<SharedFilesOfSides> {
  const globs = suite ? declaredGlobs(suite) : [];
  if (globs.length === 0) return { layers: [] };

  const listings: (Map<string, string> | Failure)[] = [];
  for (const side of sides) listings.push(await listDeclared(repository, side, globs).catch(caughtFailure));
  // A side that can't be fetched is reported when it would be built.
  const [last, copies] = [listings.at(-1), join(sides.at(-1)?.dir ?? '', 'declared', 'files')];
  const newest = last instanceof Map ? [...last] : [];
  const layers = listings.map((listing): SharedFiles | null => {
    if (!(listing instanceof Map && last instanceof Map)) return null;
    const changed = newest.filter(([path, content]) => listing.get(path) !== content);
    const paths = changed.map(([path]) => path);
    const own = [...listing.keys()].filter((path) => !last.has(path));
    const outdated = suite ? outdatedFiles(suite, own, paths) : [];
    if (paths.length + outdated.length === 0) return null;
    return {
      key: [...changed, ...outdated],
      paths: [...paths, ...outdated],
      async layOver(checkout) {
        for (const path of outdated) await removeFrom(checkout, path);
        for (const [path] of changed) await layInto(checkout, path, join(copies, path));
      },
    };
  });
  return { layers, hash: nameFor(newest) };
}

/** Each list is matched by itself, so that one's `!` takes nothing from another. */
function declaredGlobs({ files, benchmarks }: Suite): string[][] {
  const ofEntries = benchmarks.map(slicingOf).map((one) => one?.harness.runner.sourcesOf(one.paths) ?? []);
  return [files, ...ofEntries].filter((globs) => globs.length > 0);
}

/** Those of a side's own files that a harness can't have beside the last side's. */
function outdatedFiles({ benchmarks }: Suite, own: string[], laidOver: string[]): string[] {
  const outdated = benchmarks.map(slicingOf).flatMap((one) => {
    if (!one) return [];
    const { sourcesOf, isOutdated } = one.harness.runner;
    return own.filter((path) => isOutdated?.(path, laidOver)).filter(pathMatcher(sourcesOf(one.paths)));
  });
  return [...new Set(outdated)];
}

/** The mode and hash of each declared file by its path. Copies are left in `dir/declared/files`, and cached. */
async function listDeclared(
  repository: GitRepository,
  { side, dir }: SideFolder,
  globs: string[][],
): Promise<Map<string, string>> {
  const folder = join(dir, 'declared');
  const listingFile = join(folder, 'listing.json');
  await repository.cached(['declared', side.commit, globs], folder, async () => {
    const checkout = await repository.checkOut(side, dir);
    const git = await repository.git();
    const matchers = globs.map(pathMatcher);
    const entries = (await git(checkout, 'ls-tree', '-r', '-z', 'HEAD')).matchAll(
      /(?<=^|\0)(100\d+ blob \w+)\t([^\0]+)/g,
    );
    const listing = [...entries]
      .map(([, content = '', path = '']): [string, string] => [path, content])
      .filter(([path]) => matchers.some((matches) => matches(path)));
    await mkdir(join(folder, 'files'));
    for (const [path] of listing) await layInto(join(folder, 'files'), path, join(checkout, path));
    await writeFile(listingFile, JSON.stringify(listing));
  });
  return new Map(JSON.parse(await readFile(listingFile, 'utf8')));
}
