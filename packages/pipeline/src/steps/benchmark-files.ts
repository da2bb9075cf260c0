import { type Benchmark, type Plan, slicingOf } from '@perfbot/config';
import { StepError } from '@perfbot/contracts';
import { mayMatchFilters } from '@perfbot/contracts/globs';
import { type BenchmarkFile, type BenchmarkList, withVariables } from '@perfbot/harnesses';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { type BuiltSide, chooseBenchmarks, listBenchmarks } from '@perfbot/timing';

const MAX_FILES = 1000;

/** One of a suite's benchmark files, on one side. */
export interface LoadedFile extends Pick<BenchmarkFile, 'path' | 'ownHarness'> {
  /** The entry of the suite that names it. */
  entry: Benchmark;
  /** An error is why it doesn't compile or load. */
  list: BenchmarkList | StepError;
  /** Then: what its own harness makes of it. */
  ownList?: BenchmarkList | StepError;
  /** Where the repository's own compiler made it. */
  loadPlainly?(): Promise<LoadedFile>;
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

  const { filters } = task.request;
  const loaded: LoadedFile[] = [];
  for (const entry of new Set(entries.values())) {
    const paths = [...entries.keys()].filter((path) => entries.get(path) === entry);
    const wanted = paths.filter((path) => files.namesPrograms || mayMatchFilters(prefixOf(path), filters, true));
    const env = variables(entry.env);
    async function load(file: BenchmarkFile): Promise<LoadedFile> {
      const { compilePlainly } = file;
      const loadPlainly = compilePlainly && (async () => load((await compilePlainly()) ?? file));
      return { entry, loadPlainly, ...(await loadFile(file, sandbox, env, filters)) };
    }
    // Where a filter can match nothing, the names that it could have matched are wanted.
    for (const file of await files.compile(compiler, task, wanted.length > 0 ? wanted : paths, env))
      loaded.push(await load(file));
  }
  return loaded;
}

async function loadFile(
  { path, program, programFor, lister, listed, ownHarness }: BenchmarkFile,
  sandbox: BuiltSide['sandbox'],
  variables: Record<string, string>,
  filters: string[],
): Promise<Omit<LoadedFile, 'entry'>> {
  const listWith = (one: Program): Promise<BenchmarkList | StepError> =>
    listBenchmarks({ sandbox, program: withVariables(one, variables) }, filters, prefixOf(path)).catch(
      (error: unknown) => {
        if (error instanceof StepError) return error;
        throw error;
      },
    );
  async function listFor(measured: Program): Promise<BenchmarkList | StepError> {
    const found = listed
      ? chooseBenchmarks(listed, measured, filters, prefixOf(path))
      : await listWith(lister ?? measured);
    if (found instanceof StepError) return found;
    return {
      ...found,
      benchmarks: found.benchmarks.map((one) => ({
        ...one,
        program: withVariables(programFor?.(one.name) ?? measured, variables),
      })),
    };
  }
  const list = program instanceof StepError ? program : await listFor(program);
  if (!(list instanceof StepError))
    // What slices would leave out is no news of a file that won't run in them.
    return { path, ownHarness, list: ownHarness?.neededBecause ? { ...list, warnings: [] } : list };
  if (!ownHarness?.lister || list.code === 'machine') return { path, ownHarness, list };
  const ownList = await listWith(ownHarness.lister);
  const isEmpty = !(ownList instanceof StepError) && ownList.benchmarks.length + ownList.unmatched.length === 0;
  return { path, ownHarness, list, ownList: isEmpty ? undefined : ownList };
}

/** Its benchmarks, whichever harness has listed them. */
export const knownList = ({ list, ownList }: LoadedFile): BenchmarkList | undefined =>
  [list, ownList].find((one): one is BenchmarkList => one !== undefined && !(one instanceof StepError));
