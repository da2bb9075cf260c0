import { posix } from 'node:path';
import { folderOf, limitedReader } from '../../common/repository-files.js';
import type { FindSuites } from '../../language.js';

const MAX_PROJECTS = 12;
const MAX_SHARED_READS = 6;
const MAX_PROGRAM_READS = 6;

const SHARED_FILES = ['Directory.Build.props', 'Directory.Build.targets'];
const LIKELY = /bench|perf/i;
const REFERENCE = /<PackageReference\s[^<>]*?\bInclude\s*=\s*["']BenchmarkDotNet(?!\.Annotations)(\.[\w.]+)?["']/i;
const RUNS_BENCHMARKS = /^[^/\n]*\bBenchmark(Runner|Switcher)\b/m;
const EXECUTABLE = /<OutputType>\s*Exe\s*</i;

interface Found {
  path: string;
  isExecutable: boolean;
  /** As its Program.cs shows, where that has been read. */
  runsBenchmarks: boolean | undefined;
}

const withoutComments = (xml: string): string => xml.replace(/<!--[\s\S]*?(-->|$)/g, '');

function doubt(project: string): number {
  const name = project.slice(folderOf(project).length);
  return [/bench/i.test(name), /bench/i.test(project), LIKELY.test(project), true].indexOf(true);
}

/** The nearest of each, which is the one that MSBuild imports. */
function sharedFilesOf(project: string, paths: Set<string>): string[] {
  const folders = [...project.matchAll(/^|(?<=\/)/g)].map(({ index }) => project.slice(0, index)).reverse();
  return SHARED_FILES.flatMap((name) => folders.map((folder) => folder + name).find((path) => paths.has(path)) ?? []);
}

/** A suite for each project that uses BenchmarkDotNet. */
export const discover: FindSuites = async (files) => {
  const paths = new Set(files.paths);
  const candidates = files.paths
    .filter((path) => path.endsWith('.csproj') && !path.includes('\\'))
    .map((path) => ({ path, rank: doubt(path) + path.split('/').length / 100 }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_PROJECTS);
  const texts = await Promise.all(candidates.map(({ path }) => files.read(path)));
  const readShared = limitedReader(files, MAX_SHARED_READS);
  const readProgram = limitedReader(files, MAX_PROGRAM_READS);

  const found: Found[] = [];
  for (const [index, { path }] of candidates.entries()) {
    const own = withoutComments(texts[index] ?? '');
    const isEvident = REFERENCE.test(own) && EXECUTABLE.test(own);
    const sharedTexts = isEvident ? [] : await Promise.all(sharedFilesOf(path, paths).map(readShared));
    const shared = withoutComments(sharedTexts.join('\n'));
    // A shared file may give the reference to all, or under a condition that only MSBuild can work out.
    const hasReference = REFERENCE.test(own) || (REFERENCE.test(shared) && LIKELY.test(path));
    // It may also come from any file that is imported, or through another project.
    const program = `${folderOf(path)}Program.cs`;
    const code = (hasReference || LIKELY.test(path)) && paths.has(program) ? await readProgram(program) : undefined;
    const runsBenchmarks = code === undefined ? undefined : RUNS_BENCHMARKS.test(code);
    if (hasReference || runsBenchmarks)
      found.push({ path, runsBenchmarks, isExecutable: runsBenchmarks || EXECUTABLE.test(own + shared) });
  }
  // A library beside a program holds its helpers, and a program that runs no benchmarks is a tool beside one that does.
  const programs = found.filter(({ isExecutable }) => isExecutable);
  const hasRunner = programs.some(({ runsBenchmarks }) => runsBenchmarks);
  const projects = (programs.length > 0 ? programs : found)
    .filter(({ runsBenchmarks }) => !hasRunner || runsBenchmarks !== false)
    .map(({ path }) => path)
    .sort();
  return projects.map((path) => ({
    name: posix.basename(path, '.csproj'),
    suite: { benchmarks: [{ benchmarkdotnet: path }] },
  }));
};
