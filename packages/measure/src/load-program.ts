import { type Catalogue, StepError } from '@perfbot/harness';
import { matchesFilters } from './filter.js';
import { Launch, type Launcher } from './timing/launch.js';
import { tryAgain } from './try-again.js';

/** Launches a program only to ask it for its benchmarks. The filters see each name after `prefix`. */
export async function loadProgram(launcher: Launcher, filters: string[], prefix: string): Promise<Catalogue> {
  const list = (): Promise<Catalogue> => tryAgain(() => listBenchmarks(launcher, filters, prefix), launcher.log);
  return list().catch((error: unknown) => {
    // The whole side hangs on this one launch, and an accident may leave no sign of itself.
    if (!(error instanceof StepError) || error.reason !== 'error' || error.code) throw error;
    launcher.log(`${error.message} It is loaded once more.`);
    return list();
  });
}

async function listBenchmarks(launcher: Launcher, filters: string[], prefix: string): Promise<Catalogue> {
  const launch = new Launch(launcher, true);
  try {
    const { benchmarks, skipped, runtime } = await launch.start();
    const { warnings } = await launch.finish(false);
    const names = benchmarks.map(({ name }) => name);
    const isChosen = (name: string): boolean => matchesFilters(prefix + name, filters);
    const plain = { program: launcher.program, hasOwnEngine: false, baseline: null, disassembly: null };
    return {
      benchmarks: names.filter(isChosen).map((name) => ({ name, ...plain })),
      unmatched: names.filter((name) => !isChosen(name)).map((name) => prefix + name),
      skipped,
      runtime,
      warnings,
    };
  } finally {
    await launch.dispose();
  }
}
