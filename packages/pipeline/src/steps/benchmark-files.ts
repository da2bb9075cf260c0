import { type Benchmark, type Plan, slicingOf } from '@perfbot/config';
import { StepError } from '@perfbot/contracts';
import type { BenchmarkFile, BenchmarkList } from '@perfbot/harnesses';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { type BuiltSide, listBenchmarks } from '@perfbot/timing';

const MAX_FILES = 1000;

/** One of a suite's benchmark files, on one side. */
export interface LoadedFile extends Pick<BenchmarkFile, 'path' | 'ownHarness'> {
  /** The entry of the suite that names it. */
  entry: Benchmark;
  /** An error is why it doesn't compile or load. */
  list: BenchmarkList | StepError;
}

export const prefixOf = (path: string): string => `${path} > `;

export async function loadFiles(
  { sandbox, variables }: BuiltSide,
  compiler: StepSandbox,
  { harness, task, suite }: Plan,
): Promise<LoadedFile[]> {
  const files = harness.runner?.files;
  if (!files) return [];
  const entries = new Map<string, Benchmark>();
  for (const entry of suite?.benchmarks ?? []) {
    const globs = slicingOf(entry)?.paths;
    for (const { path } of globs ? await sandbox.files.list(globs, ['.git', ...files.skippedFolders]) : [])
      if (files.pattern.test(path) && !entries.has(path)) entries.set(path, entry);
  }
  if (entries.size === 0) return [];
  if (entries.size > MAX_FILES) throw new StepError(`The suite has ${entries.size} files. The limit is ${MAX_FILES}.`);

  const loaded: LoadedFile[] = [];
  for (const { path, program, lister, ownHarness } of await files.compile(compiler, task, [...entries.keys()])) {
    const entry = entries.get(path) ?? {};
    const load = async (): Promise<BenchmarkList> => {
      if (program instanceof StepError) throw program;
      const withVariables = (one: Program): Program => ({ ...one, env: { ...one.env, ...variables(entry.env) } });
      const launcher = { sandbox, program: withVariables(lister ?? program) };
      const list = await listBenchmarks(launcher, task.request.filters, prefixOf(path));
      return { ...list, benchmarks: list.benchmarks.map((one) => ({ ...one, program: withVariables(program) })) };
    };
    const list = await load().catch((error: unknown) => {
      if (error instanceof StepError) return error;
      throw error;
    });
    loaded.push({ path, entry, ownHarness, list });
  }
  return loaded;
}
