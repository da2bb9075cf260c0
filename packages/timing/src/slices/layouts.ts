// Where a linker has put the code can shift its time, the same way in every launch. No number of pairs averages that
// out, unless each pair has layouts of its own.
import { type Result, StepError } from '@perfbot/contracts';
import type { BenchmarkProgram } from '@perfbot/harnesses';
import { isChange, isSettled } from './judge.js';
import type { LaunchPair } from './launch-pairs.js';
import type { SideLauncher } from './side-launch.js';
import { comparePairs, type Judging, type Measurement, type NextPair } from './take-pairs.js';

/** Each takes a link and a file on both sides. */
const MOST_LAYOUTS = 64;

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
/** The harnesses align functions, which leaves a layout only some percent. */
const BEYOND_LAYOUT = 1.1;
/** Of the benchmark's time. */
const AS_BUILT_SHARE = 1 / 3;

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
  const briefly = { ...method, budgetSeconds: AS_BUILT_SHARE * method.budgetSeconds };
  const asBuilt = await comparePairs(name, asItIs, briefly, { mostPairs: 9, givesUpOnSame: true });
  const [time] = asBuilt.results;
  if (time?.verdict === 'same' && isSettled(time, method.rule)) return asBuilt;

  const rest = { ...method, budgetSeconds: method.budgetSeconds - asBuilt.seconds };
  const nextPair: NextPair = (pairs, index) =>
    launchPair(pairs.length > 0 ? pairs : asBuilt.pairs, (placed) => layoutsFor(placed, index));
  try {
    const found = await comparePairs(name, nextPair, rest, { mostPairs: MOST_LAYOUTS });
    return { ...found, warnings: asBuilt.warnings };
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
  }
  const found = await comparePairs(name, asItIs, rest);
  return { ...found, results: found.results.map(withDoubtOfLayout) };
}

/** A rate of the benchmark's own goes by the clock too. */
function withDoubtOfLayout(row: Result): Result {
  const [low, high] = row.interval ?? [0, 0];
  const isInDoubt = isChange(row) && low < BEYOND_LAYOUT && high > 1 / BEYOND_LAYOUT;
  if (!isInDoubt || !(row.metric === 'time' || row.direction === 'bigger')) return row;
  return { ...row, verdict: 'inconclusive', warnings: [ONE_LAYOUT, ...row.warnings] };
}
