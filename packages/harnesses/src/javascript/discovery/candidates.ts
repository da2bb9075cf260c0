// Chooses the files that may be benchmarks, and reads the likeliest.
import { folderOf, type RepositoryFiles } from '../../common/repository-files.js';
import { CONVENTIONAL, type Outline, outlineOf } from './outline.js';

export const MAX_READS = 32;
const MAX_HELPER_READS = 8;

const EXTENSIONS = '{js,ts,mjs,mts,cjs,cts,jsx,tsx}';
/** What vitest looks for. */
export const CONVENTIONAL_NAME = `*.{bench,benchmark}.${EXTENSIONS}`;
const SCRIPT = /\.([cm]?[jt]s|[jt]sx)$/;
const BENCHMARK_WORD = /(^|[^a-z])((micro)?bench(es|marks?|marking)?|perf(ormance)?|speed|mitata|tinybench)([^a-z]|$)/i;
const BENCHMARK_FOLDER = /(^|\/)_*(bench(es|marks?)?|perf)_*\//i;
export const HELPER =
  /(^|\/)(_[^/]*|[^/]*\.(d|config|min)\.\w+|(utils?|helpers?|common|shared|data|setup|fixtures?|index|runner|types)\.\w+)$/;
const TEST_HELPER = /(^|\/)(tests?|scripts|tools|support)\/|(util|helper|common|shared|suite|runner|harness)[^/]*$/i;
/** It may be a folder's only program. */
const ENTRY = /(^|\/)(index|run|runner|main)\.\w+$/;

export const hasBenchmarkWord = (path: string): boolean =>
  BENCHMARK_WORD.test(path.replace(/(?<=[a-z])(?=[A-Z])/g, '-'));

export interface Group {
  /** Matches its members, and any like them that another commit has. Null where that would be too bold. */
  pattern: { folder: string; name: string } | null;
  members: string[];
}

export function groupsOf(candidates: string[]): Group[] {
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
      members.map((path, turn) => ({
        path,
        order: (ENTRY.test(path) ? 1.5 : HELPER.test(path) ? 100 : turn) + path.split('/').length / 100,
      })),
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

/** Reads the likeliest files, and then some of those that they import. */
export async function readOutlines(files: RepositoryFiles, groups: Group[]): Promise<Map<string, Outline>> {
  const all = new Set(files.paths);
  const outlines = new Map<string, Outline>();
  let next = likeliestFirst(groups).slice(0, MAX_READS);
  const most = next.length + MAX_HELPER_READS;
  while (next.length > 0) {
    const sources = await Promise.all(next.map((path) => files.read(path)));
    for (const [index, path] of next.entries()) outlines.set(path, outlineOf(path, sources[index] ?? '', all));
    const wanted = [...outlines.values()].flatMap(({ hasBench, importsLibrary, imports, workers }) => {
      if (hasBench) return hasBench === true ? [] : [hasBench];
      const mayHelp = (path: string): boolean => hasBenchmarkWord(path) || (!importsLibrary && TEST_HELPER.test(path));
      return [...workers, ...imports.filter((path) => SCRIPT.test(path) && mayHelp(path))];
    });
    // Those that most files want come first.
    const unread = wanted.filter((path) => !outlines.has(path)).slice(0, 1000);
    const demandFor = (path: string): number => unread.filter((one) => one === path).length;
    next = [...new Set(unread)].sort((a, b) => demandFor(b) - demandFor(a)).slice(0, most - outlines.size);
  }
  return outlines;
}

export const candidatesOf = ({ paths }: RepositoryFiles): string[] =>
  paths.filter((path) => SCRIPT.test(path) && hasBenchmarkWord(path));
