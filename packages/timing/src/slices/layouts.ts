// Where a linker has put the code can shift its time, the same way in every launch. No number of pairs averages that
// out, unless each pair has layouts of its own.
import { StepError } from '@perfbot/contracts';
import type { BenchmarkProgram } from '@perfbot/harnesses';
import type { JobSandbox, Program } from '@perfbot/sandbox';
import type { LaunchPair } from './launch-pairs.js';
import { comparePairs, type Judging, type Measurement } from './take-pairs.js';

/** Each takes a link and a file on both sides. */
const MOST_LAYOUTS = 24;

export interface LinkedSide {
  sandbox: Pick<JobSandbox, 'forStep' | 'log'>;
  program: BenchmarkProgram;
}

class LinkError extends Error {}

/** The sides' seeds differ too, so that the difference between unchanged sides is symmetric. */
async function layoutsFor(sides: LinkedSide[], pair: number): Promise<Program[]> {
  const linking = sides.map(async ({ sandbox, program }, index) => {
    const seed = sides.length * pair + index + 1;
    return program.relink?.(sandbox.forStep({ subject: 'Linking the benchmarks again' }), seed) ?? program;
  });
  await Promise.allSettled(linking);
  return Promise.all(linking).catch((error: unknown) => {
    if (!(error instanceof StepError)) throw error;
    sides[0]?.sandbox.log(`${error.message}\n${error.excerpt}`.trimEnd());
    throw new LinkError();
  });
}

const ONE_LAYOUT =
  'It could not be linked again, so the layout of the builds may be what differs, and not the code. The log says why.';
/** A loop that comes to span two cache lines can take twice as long. */
const BEYOND_LAYOUT = 2;

/**
 * Most benchmarks are `same` as they were built, and need no more links. Any other starts afresh with new layouts for
 * every pair, and only those pairs give its verdict.
 */
export async function compareOverLayouts(
  name: string,
  sides: LinkedSide[],
  launchPair: LaunchPair,
  method: Judging,
): Promise<Measurement> {
  if (!sides.every(({ program }) => program.relink)) return comparePairs(name, launchPair, method);
  const asBuilt = await comparePairs(name, launchPair, method, { mostPairs: 9, givesUpOnSame: true });
  if (asBuilt.results[0]?.verdict === 'same') return asBuilt;

  let linkingMs = 0;
  async function nextPair(pairs: Measurement['pairs']): ReturnType<LaunchPair> {
    const started = performance.now();
    const programs = await layoutsFor(sides, pairs.length);
    linkingMs += performance.now() - started;
    return launchPair(pairs.length > 0 ? pairs : asBuilt.pairs, programs);
  }
  try {
    const found = await comparePairs(name, nextPair, method, { mostPairs: MOST_LAYOUTS, pausedMs: () => linkingMs });
    return { ...found, warnings: asBuilt.warnings };
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
  }
  const { results, ...rest } = await comparePairs(name, launchPair, method);
  return {
    ...rest,
    results: results.map((row) => {
      const isInDoubt = row.ratio !== null && Math.abs(Math.log(row.ratio)) < Math.log(BEYOND_LAYOUT);
      if (row.metric !== 'time' || row.verdict === 'same' || !isInDoubt) return row;
      return { ...row, verdict: 'inconclusive', warnings: [ONE_LAYOUT, ...row.warnings] };
    }),
  };
}
