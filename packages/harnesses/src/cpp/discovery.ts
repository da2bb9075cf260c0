import { posix } from 'node:path';
import { folderOf, limitedReader, literalGlob, type RepositoryFiles } from '../common/repository-files.js';
import type { FindSuites, FoundSuite } from '../language.js';
import { foldersAbove, isCMakeLists, isOwn, withoutComments } from './paths.js';

const MAX_CMAKE_READS = 16;
const MAX_SOURCE_READS = 32;

const SOURCE = /\.(cc|cpp|cxx)$/;
const CODE = /\.(cc?|cuh?|[chit]pp|[ch]xx|hh?|in[cl]|s|asm|rs|f90)$/i;
const IN_TESTS = /(^|\/)tests?\//i;
const LIKELY = /bench|perf(?!ect)|speed|(^|[/_.-])bm[/_.-]/i;
const PLAINLY_NAMED = /(^|\/)(bench(mark)?|bm)_[^/]*$|[_.-](bench(mark)?s?|bm)\.\w+$/i;
const BENCHMARK_FOLDER = /(^|\/)(micro[_-]?)?bench(es|marks?|marking)?\/$/i;
const LIBRARY_HEADER = /include\/benchmark\/benchmark\.h$/;
const USES_LIBRARY =
  /benchmark::benchmark|\bbenchmark_main\b|google[/_-]?bench|\bgbench|\$\{benchmark_\w*LIB|\b(find_package|find_library|pkg_check_modules|\w*link_libraries)\s*\(([^()]{0,2000}[\s"])?(-l)?benchmark[\s")]/i;
const COMPUTES_NAMES = /\bGLOB|aux_source_directory|\}[\w.-]{0,100}\.(cc|cpp|cxx)\b|\bfile\s*\(\s*(STRINGS|READ)/i;
const DEFINES_BENCHMARK =
  /\bbenchmark::State\b|^BENCHMARK\w*\(|^[ \t]*#[ \t]*include[ \t]*[<"](.*\/)?benchmark\/benchmark\.h/m;

const depthOf = (path: string): number => path.split('/').length;
const byRank = (paths: string[], rank: (path: string) => number): string[] =>
  paths.toSorted((a, b) => rank(a) - rank(b) || depthOf(a) - depthOf(b));

/** A suite for each CMake project that uses Google Benchmark. CMake itself says later which executables do. */
export const discover: FindSuites = async (all) => {
  const copies = all.paths.filter((path) => LIBRARY_HEADER.test(path)).map((path) => path.replace(LIBRARY_HEADER, ''));
  // The header alone may be kept among the project's own.
  const libraries = copies.filter((folder) => all.paths.includes(`${folder}src/benchmark_register.cc`));
  const paths = all.paths.filter((path) => isOwn(path) && !libraries.some((folder) => path.startsWith(folder)));
  const lists = new Set(paths.filter(isCMakeLists));
  const projectOf = (path: string): string | undefined =>
    foldersAbove(path).find((folder) => lists.has(`${folder}CMakeLists.txt`));
  const sources = paths.filter((path) => SOURCE.test(path) && projectOf(path) !== undefined);
  if (sources.length === 0) return [];

  const files = { paths, read: all.read };
  const scripts = await readScripts(files, sources);
  const using = [...scripts].filter(([, text]) => USES_LIBRARY.test(text));
  const projects = new Set(using.map(([path]) => projectOf(path)));
  const named = new Set(using.flatMap(([, text]) => text.match(/[\w.+-]+/g) ?? []));
  // Benchmarks may be there for another build system alone.
  const text = [...scripts.values()].join('\n');
  const words = new Set(text.match(/[\w+-]+/g));
  const namesAll = scripts.size < MAX_CMAKE_READS && !COMPUTES_NAMES.test(text);
  const mayBeBuilt = (path: string): boolean => !namesAll || words.has(posix.basename(path).split('.')[0] ?? '');
  const candidates = byRank(
    sources.filter((path) => projects.has(projectOf(path)) && mayBeBuilt(path)),
    (path) =>
      [LIKELY.test(posix.basename(path)), LIKELY.test(path), named.has(posix.basename(path)), true].indexOf(true),
  );

  const read = limitedReader(files, MAX_SOURCE_READS);
  const found = new Map<string, Set<string>>();
  const others = new Set(paths.filter((path) => CODE.test(path)));
  for (const path of candidates) {
    const project = projectOf(path) ?? '';
    const folder = benchmarkFolderOf(path, project, paths);
    const glob = folder ? `${literalGlob(folder)}**` : literalGlob(path);
    if (found.get(project)?.has(glob)) continue;
    const text = await read(path);
    if (text === undefined ? !found.has(project) || !PLAINLY_NAMED.test(path) : !DEFINES_BENCHMARK.test(text)) continue;
    const shared = found.get(project) ?? new Set<string>();
    found.set(project, folder || !isCodeUnderTest(path, project, paths) ? shared.add(glob) : shared);
    if (!folder) others.delete(path);
  }
  // Where benchmarks are all the code that there is, they hold what they measure.
  return [...found].map(([project, shared]) =>
    suiteOf(project, others.size > 0 ? [...shared].sort() : [], found.size > 1),
  );
};

/** The CMake files that are the most likely to name the library, by path. */
async function readScripts(files: RepositoryFiles, sources: string[]): Promise<Map<string, string>> {
  const aboveLikely = new Set(sources.filter((path) => LIKELY.test(path)).flatMap(foldersAbove));
  const ranked = byRank(
    files.paths.filter((path) => isCMakeLists(path) || path.endsWith('.cmake')),
    (path) => [path === 'CMakeLists.txt', LIKELY.test(path), aboveLikely.has(folderOf(path)), true].indexOf(true),
  ).slice(0, MAX_CMAKE_READS);
  const texts = await Promise.all(ranked.map((path) => files.read(path)));
  return new Map(ranked.map((path, index) => [path, withoutComments(texts[index] ?? '')]));
}

/** Its helpers and inputs belong to the benchmarks too, unless the project has no other code for them to measure. */
function benchmarkFolderOf(path: string, project: string, paths: string[]): string | undefined {
  const folder = foldersAbove(path).find((one) => BENCHMARK_FOLDER.test(one));
  if (folder === undefined || folder.length < project.length) return undefined;
  return paths.some((one) => CODE.test(one) && !one.startsWith(folder)) ? folder : undefined;
}

/** A library's own source, with benchmarks at its end. One such as `perf/vector.cc` is only named after its subject. */
function isCodeUnderTest(path: string, project: string, paths: string[]): boolean {
  if ([LIKELY, IN_TESTS].some((pattern) => pattern.test(path.slice(project.length)))) return false;
  const { name } = posix.parse(path);
  return paths.some((one) => /\.(hh?|hpp|hxx)$/.test(one) && posix.parse(one).name === name);
}

function suiteOf(project: string, files: string[], isOneOfSeveral: boolean): FoundSuite {
  const benchmarks = [{ cpp: literalGlob(`${project}CMakeLists.txt`), optional: 'true' }];
  return {
    name: isOneOfSeveral ? `cpp-${project.slice(0, -1)}` : 'cpp',
    suite: { ...(files.length > 0 && { files }), benchmarks },
  };
}
