// Both sides must run the same benchmark, so the last commit's copy of a suite's own files is laid over the others.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { pathMatcher, type Suite } from '@perfbot/config';
import type { Report, Side } from '@perfbot/results';
import type { Layer } from '../building/build-side.js';
import { layInto } from '../building/checkout.js';
import { fetchSide } from '../building/fetch-side.js';
import { gitFor } from '../building/git.js';
import { nameFor } from '../folders.js';
import { type JobContext, JobFailure } from '../job-context.js';

const NAMED_IN_WARNING = 10;

export interface SharedFiles extends Layer {
  paths: string[];
}

/** Each list is matched by itself, so that one's `!` takes nothing from another. */
function declaredGlobs({ files, benchmarks }: Suite): string[][] {
  const ofEntries = benchmarks.map(({ javascript, benchmarkdotnet }) => {
    const folder = posix.dirname(benchmarkdotnet ?? '.');
    // At the root, the project's folder would take in the code under test.
    return javascript ?? (folder === '.' ? [] : [`${folder}/**/*.cs`]);
  });
  return [files, ...ofEntries].filter((globs) => globs.length > 0);
}

/** For each side, the files that it gets from the last one, or null for none. The report gets their hash. */
export async function findSharedFiles(
  context: JobContext,
  dirOf: (index: number) => string,
  report: Report,
): Promise<(SharedFiles | null)[]> {
  const { sides } = context.job.request;
  const globs = context.task.suite ? declaredGlobs(context.task.suite) : [];
  if (globs.length === 0) return [];

  const listings: (Map<string, string> | null)[] = [];
  for (const [index, side] of sides.entries()) {
    // A side that can't be fetched fails again when it is built, and is reported there.
    listings.push(await listDeclared(context, side, dirOf(index), globs).catch(nullForFailure));
  }
  if (report.suite) report.suite.filesHash = nameFor([...(listings.at(-1) ?? [])]);
  const copies = join(dirOf(sides.length - 1), 'declared', 'files');
  return listings.map((listing) => {
    const changed = [...(listings.at(-1) ?? [])].filter(([path, content]) => listing && listing.get(path) !== content);
    if (changed.length === 0) return null;
    return {
      key: changed,
      paths: changed.map(([path]) => path),
      async layOver(checkout) {
        for (const [path] of changed) await layInto(checkout, path, join(copies, path));
      },
    };
  });
}

function nullForFailure(error: unknown): null {
  if (error instanceof JobFailure) return null;
  throw error;
}

/** The mode and hash of each declared file by its path. Copies are left in `dir/declared/files`, and cached. */
async function listDeclared(
  context: JobContext,
  side: Side,
  dir: string,
  globs: string[][],
): Promise<Map<string, string>> {
  const { job, cache, settings } = context;
  const folder = join(dir, 'declared');
  const listingFile = join(folder, 'listing.json');
  const key = nameFor(['declared', job.source.id, side.commit, globs]);
  await mkdir(dir, { recursive: true });
  if (await cache.restore(key, folder)) return new Map(JSON.parse(await readFile(listingFile, 'utf8')));

  const checkout = await fetchSide(context, side, dir);
  const git = await gitFor({ ...job.source, token: undefined }, settings.hostEnv, job.signal);
  const matchers = globs.map(pathMatcher);
  const entries = (await git(checkout, 'ls-tree', '-r', '-z', 'HEAD')).matchAll(
    /(?<=^|\0)(100\d+ blob \w+)\t([^\0]+)/g,
  );
  const listing = [...entries]
    .map(([, content = '', path = '']): [string, string] => [path, content])
    .filter(([path]) => matchers.some((matches) => matches(path)));
  await mkdir(join(folder, 'files'), { recursive: true });
  for (const [path] of listing) await layInto(join(folder, 'files'), path, join(checkout, path));
  await writeFile(listingFile, JSON.stringify(listing));
  await cache.store(key, folder).catch(() => false);
  return new Map(listing);
}

/** Keeps history from blaming a commit for what a changed benchmark did. */
export function recordOwnFiles({ suite }: Report, paths: string[]): void {
  if (!suite) return;
  suite.sharedFiles = suite.sharedFiles.filter((path) => !paths.includes(path));
  suite.unsharedFiles = [...new Set([...(suite.unsharedFiles ?? []), ...paths])];
}

/** Says that a side has run these files as it has them itself. */
export function noteOwnFiles(report: Report, { label }: Side, paths: string[]): void {
  recordOwnFiles(report, paths);
  const more = paths.length > NAMED_IN_WARNING ? ` and ${paths.length - NAMED_IN_WARNING} more` : '';
  report.warnings.push(
    `${label} can't load the new ${paths.slice(0, NAMED_IN_WARNING).join(', ')}${more}, and ran its own benchmarks instead. A change there may be the benchmark's.`,
  );
}
