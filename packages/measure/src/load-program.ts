import type { Catalogue } from '@perfbot/harness';
import { matchesFilters } from './filter.js';
import { Launch, type Launcher } from './timing/launch.js';

/** Launches a program only to ask it for its benchmarks. The filters see each name after `prefix`. */
export async function loadProgram(launcher: Launcher, filters: string[], prefix: string): Promise<Catalogue> {
  const launch = new Launch(launcher, true);
  try {
    const { benchmarks, runtime } = await launch.start();
    const { warnings } = await launch.finish(false);
    const names = benchmarks.map(({ name }) => name);
    const isChosen = (name: string): boolean => matchesFilters(prefix + name, filters);
    const plain = { program: launcher.program, hasOwnEngine: false, baseline: null, disassembly: null };
    return {
      benchmarks: names.filter(isChosen).map((name) => ({ name, ...plain })),
      unmatched: names.filter((name) => !isChosen(name)).map((name) => prefix + name),
      runtime,
      warnings,
    };
  } finally {
    await launch.dispose();
  }
}
