// Finds JMH's source files. Where there are too many to read, their folders and their neighbours speak for them.
import { posix } from 'node:path';
import { isOwnCode, limitedReader, literalGlob, type Reader } from '../common/repository-files.js';
import type { FindSuites } from '../language.js';
import { SOURCE } from './building/build-repository.js';
import { isIn } from './building/manifest.js';
import { BUILD_FILE, NOT_BUILT } from './building/projects.js';

const MAX_READS = 80;
const MAX_BUILD_READS = 15;
/** How many files of a source set may be helpers before one is a benchmark. */
const TRIES = 6;
const IMPORTS_JMH = /^[ \t]*(?:import (?:static )?|@)org\.openjdk\.jmh\.annotations\./m;
const HAS_BENCHMARK = /^[ \t]*(?:@\w+(?:\([^\n]{0,200}\))? ){0,5}@(?:[\w.]{1,40}\.)?Benchmark\b/m;
const BENCHMARK_WORD = /bench|jmh|perf(?:ormance)?(?![a-z])/i;
/** A source set, or a module, that is named for benchmarks. */
const OWN_SET = /(?:^|\/)src\/(?:jmh\w*|(?:micro)?bench(?:marks?)?|perf)\/$/i;
const OWN_MODULE = /(?:^|[-_./])(?:jmh|(?:micro)?bench(?:marks?)?|perf(?:ormance)?)(?:-tests?)?\/src\/\w+\/$/i;

const sourceSetOf = (path: string): string => /^(?:.*?\/)??src\/[^/]+\//.exec(path)?.[0] ?? '';
const isNamed = (path: string): boolean => BENCHMARK_WORD.test(posix.basename(path));
const namedFirst = (paths: string[]): string[] => paths.toSorted((a, b) => Number(isNamed(b)) - Number(isNamed(a)));

/** Those that hold nothing but benchmarks and their helpers, so that both sides can have the head's. */
async function ownSets(sources: string[], read: Reader): Promise<string[]> {
  const sets = [...new Set(sources.map(sourceSetOf))];
  // A module of benchmarks with no library beside it holds the code under test too.
  const hasLibrary = sets.some((set) => !OWN_SET.test(set) && !OWN_MODULE.test(set));
  const found: string[] = [];
  for (const set of sets.filter((one) => OWN_SET.test(one) || (hasLibrary && OWN_MODULE.test(one)))) {
    for (const path of namedFirst(sources.filter((one) => one.startsWith(set))).slice(0, TRIES)) {
      if (!IMPORTS_JMH.test((await read(path)) ?? '')) continue;
      found.push(set);
      break;
    }
  }
  return found;
}

/** The folders whose own build files name JMH. */
async function usersOfJmh(buildFiles: string[], read: Reader): Promise<string[]> {
  const likely = buildFiles.toSorted((a, b) => a.split('/').length - b.split('/').length).slice(0, MAX_BUILD_READS);
  const folders: string[] = [];
  for (const path of likely) if (/jmh/i.test((await read(path)) ?? '')) folders.push(posix.dirname(path));
  return folders;
}

/** Benchmarks that lie among other code, with their states and their subclasses. */
async function singleFiles(candidates: string[], read: Reader): Promise<string[]> {
  const texts = new Map<string, string>();
  for (const path of candidates) {
    const text = await read(path);
    if (text !== undefined) texts.set(path, text);
  }
  const found = [...texts].filter(([, text]) => IMPORTS_JMH.test(text)).map(([path]) => path);
  if (!found.some((path) => HAS_BENCHMARK.test(texts.get(path) ?? ''))) return [];
  const names = new Set(found.map((path) => posix.parse(path).name));
  const heirs = [...texts]
    .filter(([, text]) => names.has(/\bextends (\w+)/.exec(text)?.[1] ?? ''))
    .map(([path]) => path);
  const isByName = (path: string): boolean => /Bench(?:marks?)?\.\w+$/.test(path);
  const isTrusted = found.filter(isByName).length > [...texts.keys()].filter(isByName).length / 2;
  const unread = candidates.filter((path) => isTrusted && !texts.has(path) && isByName(path));
  return [...new Set([...found, ...heirs, ...unread])];
}

export const discover: FindSuites = async (files) => {
  // Only the folders above the sources can be foreign: a package may have any name.
  const isOwn = (path: string): boolean => isOwnCode(sourceSetOf(path) || path) && !NOT_BUILT.test(path);
  const buildFiles = files.paths.filter((path) => BUILD_FILE.test(path) && isOwn(path));
  const projects = [...new Set(buildFiles.map((path) => posix.dirname(path)))];
  const sources = files.paths.filter(
    (path) => SOURCE.test(path) && isOwn(path) && projects.some((folder) => isIn(folder, path)),
  );
  if (sources.length === 0) return [];

  const read = limitedReader(files, MAX_READS);
  const sets = await ownSets(sources, read);
  const others = sources.filter((path) => !sets.includes(sourceSetOf(path)));
  const users = await usersOfJmh(buildFiles, read);
  const likely = namedFirst(others.filter((path) => BENCHMARK_WORD.test(path)));
  const possible = others.filter((path) => !BENCHMARK_WORD.test(path) && users.some((folder) => isIn(folder, path)));
  const single = await singleFiles([...likely, ...(sets.length > 0 ? [] : possible)], read);

  const globs = [...sets.map((set) => `${literalGlob(set)}**/*.{java,kt}`), ...single.sort().map(literalGlob)];
  if (globs.length === 0) return [];
  // The default image has Maven, and most projects of Gradle's bring their own.
  const isMaven = buildFiles.some((path) => path.endsWith('pom.xml'));
  const needsGradle = !isMaven && !files.paths.some((path) => posix.basename(path) === 'gradlew');
  // The configuration is written as text, in which this is a boolean.
  const suite = { ...(needsGradle && { image: 'gradle:jdk21' }), benchmarks: [{ jmh: globs, optional: 'true' }] };
  return [{ name: 'jmh', suite }];
};
