// Finds the files of benchmarks, whatever `python_files` and `testpaths` say: those often leave them out on purpose.
import { limitedReader, literalGlob, type Reader, type RepositoryFiles } from '../common/repository-files.js';
import type { FindSuites } from '../language.js';
import { foldersAbove, helpersOf, withoutLongStrings } from './imports.js';

const MAX_READS = 300;
const MAX_SETTINGS = 20;
const LIKELY = /bench|(?<![a-z])perf(?!ect|orm(?!ance))|speed|timing/i;
const TEST = /(^|\/)(tests?(_[^/]*)?|[^/]*_tests?)\.py$/;
const NO_TESTS = /(^|\/)(conftest|__init__|__main__|setup|noxfile)\.py$|(^|\/)site-packages\//;
const SETTINGS =
  /^(pyproject\.toml|setup\.(cfg|py)|tox\.ini|\.?pytest\.(ini|toml)|[^/]*require[^/]*(\/[^/]*)?\.(txt|in))$/;

const TAKES_FIXTURE =
  /^[ \t]*(?:async )?def test\w*\s*\((?:[^()]|\([^()]*\)){0,2000}?[(,\s]?\b(?<![=.]\s?)\w*benchmark(_weave)?\s*[,:)]/m;
const NAMES_FIXTURE = /^[ \t]*(?:async )?def \w+\s*\([^()]{0,2000}?\b(codspeed_)?benchmark\s*[,:)]/m;
const MARK = /^[^#\n]{0,200}\bmark\.(codspeed_)?benchmark\b/m;

interface Conventions {
  hasOwnNames: boolean;
  /** A mark makes a whole test a benchmark only for pytest-codspeed. Many repositories have one of their own. */
  takesMarks: boolean;
}

function conventionsOf(settings: string): Conventions {
  const hasOtherUse = /pytest[-_]benchmark|^[ \t"']*benchmark *[:("']|markers *= *\[? *["']?benchmark\b/m;
  return {
    hasOwnNames: /\bpython_functions\b/.test(settings),
    takesMarks: /codspeed/i.test(settings) || !hasOtherUse.test(settings),
  };
}

function hasBenchmarks(text: string, { hasOwnNames, takesMarks }: Conventions): boolean {
  if (!text.includes('benchmark')) return false;
  const source = withoutLongStrings(text);
  const mark = MARK.exec(source);
  // A parameter of that name is not the fixture.
  if (/parametrize\(\s*[[(]?["']benchmark["',]/.test(source)) return false;
  return (
    TAKES_FIXTURE.test(source) ||
    (hasOwnNames && NAMES_FIXTURE.test(source)) ||
    Boolean(mark && (takesMarks || mark[1]))
  );
}

async function readSettings({ paths }: RepositoryFiles, read: Reader): Promise<string> {
  const texts = paths.filter((path) => SETTINGS.test(path)).slice(0, MAX_SETTINGS);
  return (await Promise.all(texts.map(read))).join('\n');
}

/** Also those that only another helper or a conftest.py imports. */
async function sharedHelpers(benchmarks: string[], paths: Set<string>, read: Reader): Promise<string[]> {
  const conftests = benchmarks.flatMap(foldersAbove).map((folder) => `${folder}conftest.py`);
  const own = [...benchmarks, ...conftests.filter((path) => paths.has(path))];
  const reached = new Set(own);
  for (const path of reached) for (const one of helpersOf(path, (await read(path)) ?? '', paths)) reached.add(one);
  return [...reached].filter((path) => !own.includes(path));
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
  const isDeclared = /pytest[-_](benchmark|codspeed)|--benchmark-/.test(settings);
  const searched = ordered.slice(0, Math.min(MAX_READS, isDeclared ? MAX_READS : likely.length + 50));
  const benchmarks: string[] = [];
  for (const path of searched) if (hasBenchmarks((await read(path)) ?? '', conventions)) benchmarks.push(path);
  if (benchmarks.length === 0) return [];

  const helpers = await sharedHelpers(benchmarks, new Set(sources), read);
  const shared = new Set([...helpers, ...benchmarks]);
  // Where the folder is all that there is, the code under test is in it too.
  const hasOtherCode =
    candidates.some((path) => !shared.has(path) && !TEST.test(path)) ||
    sources.some((path) => /^(src\/)?\w+\/__init__\.py$/.test(path) && !/test|bench/.test(path));
  const unread = ordered.length - searched.length;
  const suite = {
    ...(helpers.length > 0 && hasOtherCode && { files: helpers.map(literalGlob) }),
    // The configuration is written as text, in which this is a boolean.
    benchmarks: [{ python: benchmarks.toSorted().map(literalGlob), optional: 'true' }],
  };
  const comment = unread > 0 ? `Files that might be benchmarks too, but were not read: ${unread}.` : undefined;
  return [{ name: 'python', suite, comment }];
};
