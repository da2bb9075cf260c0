// Where a linker has put the code can shift its time, the same way in every launch. No number of pairs averages that
// out, unless each pair has layouts of its own.
import { StepError } from '@perfbot/contracts';
import type { BenchmarkProgram } from '@perfbot/harnesses';
import { isSettled } from './judge.js';
import type { LaunchPair } from './launch-pairs.js';
import type { SideLauncher } from './side-launch.js';
import { comparePairs, type Judging, type Measurement, type NextPair } from './take-pairs.js';

/** Each takes a link and a file on both sides. */
const MOST_LAYOUTS = 24;

type LinkedSide = SideLauncher & { program: BenchmarkProgram };

class LinkError extends Error {}

/** The sides' seeds differ too, so that the difference between unchanged sides is symmetric. */
async function layoutsFor(sides: LinkedSide[], pair: number): Promise<SideLauncher[]> {
  const linking = sides.map(async (side, index) => {
    const seed = sides.length * pair + index + 1;
    const program = await side.program.relink?.(
      side.sandbox.forStep({ subject: 'Linking the benchmarks again' }),
      seed,
    );
    return { ...side, program: program ?? side.program };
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
  const asItIs: NextPair = (pairs) => launchPair(pairs);
  if (!sides.every(({ program }) => program.relink)) return comparePairs(name, asItIs, method);
  const asBuilt = await comparePairs(name, asItIs, method, { mostPairs: 9, givesUpOnSame: true });
  const [time] = asBuilt.results;
  if (time?.verdict === 'same' && isSettled(time, method.rule)) return asBuilt;

  const nextPair: NextPair = (pairs, index) =>
    launchPair(pairs.length > 0 ? pairs : asBuilt.pairs, (placed) => layoutsFor(placed, index));
  try {
    const found = await comparePairs(name, nextPair, method, { mostPairs: MOST_LAYOUTS });
    return { ...found, warnings: asBuilt.warnings };
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
  }
  const { results, ...rest } = await comparePairs(name, asItIs, method);
  return {
    ...rest,
    results: results.map((row) => {
      const isInDoubt = row.ratio !== null && Math.abs(Math.log(row.ratio)) < Math.log(BEYOND_LAYOUT);
      if (row.metric !== 'time' || row.verdict === 'same' || !isInDoubt) return row;
      return { ...row, verdict: 'inconclusive', warnings: [ONE_LAYOUT, ...row.warnings] };
    }),
  };
}
