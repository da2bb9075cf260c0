// Finds files for vitest, mitata and perfbot's own harness. Where there are too many to read, neighbours speak for them.

import {
  folderOf,
  limitedReader,
  literalGlob,
  NOT_FOREIGN,
  type RepositoryFiles,
} from '../../common/repository-files.js';
import type { FindSuites } from '../../language.js';
import { importsHarness, recognise, resolveImport } from './recognise.js';

const MAX_READS = 32;
const MAX_WRAPPER_READS = 4;

const EXTENSIONS = '{js,ts,mjs,mts,cjs,cts,jsx,tsx}';
/** What vitest looks for. */
const CONVENTIONAL_NAME = `*.{bench,benchmark}.${EXTENSIONS}`;
const CONVENTIONAL = /[^/]\.bench(mark)?\.\w+$/;
const SCRIPT = /\.([cm]?[jt]s|[jt]sx)$/;
const BENCHMARK_WORD = /(^|[^a-z])((micro)?bench(es|marks?|marking)?|perf(ormance)?|mitata)([^a-z]|$)/i;
const BENCHMARK_FOLDER = /(^|\/)_*(bench(es|marks?)?|perf)_*\//i;
const HELPER =
  /(^|\/)(_[^/]*|[^/]*\.(d|config|min)\.\w+|(utils?|helpers?|common|shared|data|setup|fixtures?|index|runner|types)\.\w+)$/;

interface Group {
  /** Matches its members, and any like them that another commit has. Null where that would be too bold. */
  pattern: { folder: string; name: string } | null;
  members: string[];
}

function groupsOf(candidates: string[]): Group[] {
  const groups = new Map<string, Group>();
  // `*.ts` would also match `a.bench.ts`, which is judged with another group.
  const mixed = new Set(candidates.filter((path) => CONVENTIONAL.test(path)).map(folderOf));
  for (const path of candidates) {
    const [folder, isConventional] = [folderOf(path), CONVENTIONAL.test(path)];
    const name = isConventional ? CONVENTIONAL_NAME : `*${path.slice(path.lastIndexOf('.'))}`;
    const pattern = isConventional || (BENCHMARK_FOLDER.test(folder) && !mixed.has(folder)) ? { folder, name } : null;
    const group = groups.get(folder + name) ?? { pattern, members: [] };
    groups.set(folder + name, group);
    group.members.push(path);
  }
  return [...groups.values()];
}

/** The kinds take turns, the likelier more often, so that thousands of one kind don't hide the others. */
function likeliestFirst(groups: Group[]): string[] {
  const doubtOf = (path: string): number => (CONVENTIONAL.test(path) ? 1 : /bench|mitata/i.test(path) ? 1.1 : 8);
  const taken = new Map<number, number>();
  return groups
    .flatMap(({ members }) =>
      // Within a kind, every group's first file comes before any group's second.
      members.map((path, turn) => ({ path, order: (HELPER.test(path) ? 100 : turn) + path.split('/').length / 100 })),
    )
    .sort((a, b) => a.order - b.order)
    .map(({ path }) => {
      const doubt = doubtOf(path);
      const rank = (taken.get(doubt) ?? 0) + doubt;
      taken.set(doubt, rank);
      return { path, rank };
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ path }) => path);
}

async function readVerdicts(files: RepositoryFiles, chosen: string[]): Promise<Map<string, boolean>> {
  const readWrapper = limitedReader(files, MAX_WRAPPER_READS);
  const all = new Set(files.paths);
  const sources = await Promise.all(chosen.map((path) => files.read(path)));
  const verdicts = new Map<string, boolean>();
  for (const [index, path] of chosen.entries()) {
    const found = recognise(sources[index] ?? '', CONVENTIONAL.test(path));
    const wrapper = typeof found === 'string' ? resolveImport(path, found, all) : undefined;
    verdicts.set(path, wrapper ? importsHarness((await readWrapper(wrapper)) ?? '') : found === true);
  }
  return verdicts;
}

/** A glob lets a file that only the base has show as removed. Among helpers, that file could as well be one of them. */
function globsFor({ pattern, members }: Group, wanted: Set<string>): string[] {
  const others = members.filter((path) => !wanted.has(path));
  const isSafe = others.length === 0 || wanted.size > MAX_READS;
  if (!pattern || !isSafe) return [...wanted].map(literalGlob);
  return [literalGlob(pattern.folder) + pattern.name, ...others.map((path) => `!${literalGlob(path)}`)];
}

export const discover: FindSuites = async (files) => {
  const scripts = files.paths.filter((path) => SCRIPT.test(path) && BENCHMARK_WORD.test(path));
  const groups = groupsOf(scripts);
  const verdicts = await readVerdicts(files, likeliestFirst(groups).slice(0, MAX_READS));
  const allAgree = (paths: string[], least: number): boolean => {
    const read = paths.filter((path) => verdicts.has(path) && !HELPER.test(path));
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
  return globs.length > 0 ? [{ name: 'javascript', suite: { benchmarks: [{ javascript: globs }] }, comment }] : [];
};
