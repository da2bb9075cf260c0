import type { Benchmark } from '@perfbot/config';
import { type BenchmarkFile, type Catalogue, StepError, type Workbench } from '@perfbot/harness';
import type { JobContext } from '../job-context.js';
import { loadProgram } from '../load-program.js';
import type { Stage } from '../stage.js';

const MAX_FILES = 1000;
const SCRIPT = /\.[cm]?[jt]sx?$/;

/** One of a suite's JavaScript files, on one side. */
export interface LoadedFile extends Pick<BenchmarkFile, 'path' | 'ownHarness'> {
  /** The entry of the suite that names it. */
  entry: Benchmark;
  /** An error is why it doesn't compile or load. */
  catalogue: Catalogue | StepError;
}

export const prefixOf = (path: string): string => `${path} > `;

type Place = Pick<Stage, 'launcher' | 'files'> & { workbench: Workbench };

export async function loadFiles(context: JobContext, { launcher, files, workbench }: Place): Promise<LoadedFile[]> {
  const { task, harness } = context;
  const entries = new Map<string, Benchmark>();
  for (const entry of task.suite?.benchmarks ?? []) {
    for (const { path } of entry.javascript ? await files.list(entry.javascript, ['.git', 'node_modules']) : [])
      if (SCRIPT.test(path) && !entries.has(path)) entries.set(path, entry);
  }
  if (entries.size === 0) return [];
  if (entries.size > MAX_FILES) throw new StepError(`The suite has ${entries.size} files. The limit is ${MAX_FILES}.`);

  const loaded: LoadedFile[] = [];
  for (const { path, program, ownHarness } of (await harness.compileFiles?.(workbench, task, [...entries.keys()])) ??
    []) {
    const entry = entries.get(path) ?? {};
    const load = async (): Promise<Catalogue> => {
      if (program instanceof StepError) throw program;
      const env = { ...program.env, ...context.variablesFor(launcher.box, entry.env) };
      return loadProgram({ ...launcher, program: { ...program, env } }, task.request.filters, prefixOf(path));
    };
    const catalogue = await load().catch((error: unknown) => {
      context.job.signal.throwIfAborted();
      if (error instanceof StepError) return error;
      throw error;
    });
    loaded.push({ path, entry, ownHarness, catalogue });
  }
  return loaded;
}
