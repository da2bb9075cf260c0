import { StepError } from '@perfbot/contracts';
import { matchesFilters } from '@perfbot/contracts/globs';
import type { BenchmarkList } from '@perfbot/harnesses';
import { type Program, tryAgain } from '@perfbot/sandbox';
import { Launch, type Launcher } from './launch.js';

/** Launches a program only to ask it for its benchmarks. The filters see each name after `prefix`. */
export async function listBenchmarks(launcher: Launcher, filters: string[], prefix: string): Promise<BenchmarkList> {
  const list = (): Promise<BenchmarkList> => tryAgain(() => askOnce(launcher, filters, prefix), launcher.sandbox.log);
  return list().catch((error: unknown) => {
    // The whole side hangs on this one launch, and an accident may leave no sign of itself.
    if (!(error instanceof StepError) || error.reason !== 'error' || error.code) throw error;
    launcher.sandbox.log(`${error.message} It is loaded once more.`);
    return list();
  });
}

async function askOnce(launcher: Launcher, filters: string[], prefix: string): Promise<BenchmarkList> {
  const launch = new Launch(launcher, true);
  try {
    const { benchmarks, skipped, faults, runtime } = await launch.start();
    const { warnings } = await launch.finish(false);
    const names = benchmarks.map(({ name }) => name);
    const list = chooseBenchmarks({ names, skipped, faults, runtime, warnings }, launcher.program, filters, prefix);
    const listed = new Map(benchmarks.map((one) => [one.name, one]));
    return { ...list, benchmarks: list.benchmarks.map((one) => ({ ...one, ...listed.get(one.name) })) };
  } finally {
    await launch.dispose();
  }
}

export function chooseBenchmarks(
  { names, ...rest }: Pick<BenchmarkList, 'skipped' | 'faults' | 'runtime' | 'warnings'> & { names: string[] },
  program: Program,
  filters: string[],
  prefix: string,
): BenchmarkList {
  const isChosen = (name: string): boolean => matchesFilters(prefix + name, filters);
  const plain = { program, ownEngine: null, baseline: null, disassembly: null };
  return {
    ...rest,
    benchmarks: names.filter(isChosen).map((name) => ({ name, ...plain })),
    unmatched: names.filter((name) => !isChosen(name)).map((name) => prefix + name),
  };
}
