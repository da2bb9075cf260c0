// Finds the files of benchmarks, whatever `python_files` and `testpaths` say: those often leave them out on purpose.
import { limitedReader, literalGlob, type Reader, type RepositoryFiles } from '../common/repository-files.js';
import type { FindSuites } from '../language.js';
import { conftestsAbove, helpersOf } from './imports.js';
import { conventionsOf, hasBenchmarks } from './recognise.js';

const MAX_READS = 300;
const MAX_SETTINGS = 20;
const LIKELY = /bench|(?<![a-z])perf(?!ect|orm(?!ance))|speed|timing/i;
const TEST = /(^|\/)(tests?(_[^/]*)?|[^/]*_tests?)\.py$/;
const NO_TESTS = /(^|\/)(conftest|__init__|__main__|setup|noxfile)\.py$|(^|\/)site-packages\//;
const SETTINGS =
  /(^|\/)(pyproject\.toml|setup\.(cfg|py)|tox\.ini|pytest\.(ini|toml))$|^[^/]*(require|deps)[^/]*(\/[^/]*)?\.(txt|in)$/;

const DATA = 'json,jsonl,txt,csv,tsv,xml,html,md,yaml,yml,bin,gz';

async function readSettings({ paths }: RepositoryFiles, read: Reader): Promise<string> {
  const texts = paths.filter((path) => SETTINGS.test(path));
  texts.sort((a, b) => a.split('/').length - b.split('/').length).splice(MAX_SETTINGS);
  return (await Promise.all(texts.map(read))).join('\n');
}

/** Also those that only another helper or a conftest.py imports. */
async function sharedHelpers(benchmarks: string[], paths: Set<string>, read: Reader): Promise<string[]> {
  const own = [...benchmarks, ...conftestsAbove(benchmarks, paths)];
  const reached = new Set(own);
  for (const path of reached) for (const one of helpersOf(path, (await read(path)) ?? '', paths)) reached.add(one);
  return [...reached].filter((path) => !own.includes(path));
}

/** Another input would read as a change. */
function dataGlobs(benchmarks: string[], paths: string[]): string[] {
  const folders = new Set(benchmarks.flatMap((path) => /^(.*\/)?_*bench(es|marks?)?_*\//i.exec(path)?.[0] ?? []));
  const isData = new RegExp(`\\.(${DATA.replaceAll(',', '|')})$`);
  return [...folders]
    .filter((folder) => paths.some((path) => path.startsWith(folder) && isData.test(path)))
    .map((folder) => `${literalGlob(folder)}**/*.{${DATA}}`);
}

export const discover: FindSuites = async (files) => {
  const sources = files.paths.filter((path) => path.endsWith('.py'));
  const candidates = sources.filter((path) => !NO_TESTS.test(path));
  const likely = candidates.filter((path) => LIKELY.test(path));
  const ordered = [
    ...new Set([
      ...likely.filter((path) => TEST.test(path)),
      ...likely,
      ...candidates.filter((path) => TEST.test(path)),
    ]),
  ];
  if (ordered.length === 0) return [];
  const read = limitedReader(files, MAX_READS + 2 * MAX_SETTINGS);
  const settings = await readSettings(files, read);
  const conventions = conventionsOf(settings);
  // Where nothing names a harness, a long search is seldom worth its requests.
  const searched = ordered.slice(0, Math.min(MAX_READS, conventions.isDeclared ? MAX_READS : likely.length + 50));
  const benchmarks: string[] = [];
  const known = new Set(sources);
  for (const path of searched) {
    const text = (await read(path)) ?? '';
    if (!text.includes('bench') && !LIKELY.test(path)) continue;
    const conftests = await Promise.all(conftestsAbove([path], known).map(read));
    if (hasBenchmarks(text, conftests.join('\n'), conventions)) benchmarks.push(path);
  }
  if (benchmarks.length === 0) return [];

  const helpers = await sharedHelpers(benchmarks, known, read);
  const shared = new Set([...helpers, ...benchmarks]);
  // Where the folder is all that there is, the code under test is in it too.
  const hasOtherCode =
    candidates.some((path) => !shared.has(path) && !TEST.test(path)) ||
    sources.some((path) => /^(src\/)?\w+\/__init__\.py$/.test(path) && !/test|bench/.test(path));
  const unread = ordered.length - searched.length;
  const inputs = [...(hasOtherCode ? helpers.map(literalGlob) : []), ...dataGlobs(benchmarks, files.paths)];
  const suite = {
    ...(inputs.length > 0 && { files: inputs }),
    // The configuration is written as text, in which this is a boolean.
    benchmarks: [{ python: benchmarks.toSorted().map(literalGlob), optional: 'true' }],
  };
  const comment = unread > 0 ? `Files that might be benchmarks too, but were not read: ${unread}.` : undefined;
  return [{ name: 'python', suite, comment }];
};
