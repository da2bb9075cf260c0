import { shuffled } from '../shuffled.js';
import { type Durations, timeForStall } from './durations.js';
import { callsIn, type Pair, type SideLaunch, together } from './side-launch.js';
import { hasChildren } from './slice.js';
import { hasSpinningThread } from './spinning-threads.js';
import { wantsEmpty, warmUp } from './warm-up.js';

/** Called once both sides are warm. It may move them, and says whether their threads run on several cores. */
export type ChooseCores = (warm: Pair) => Promise<boolean>;

/** Warms the sides up, and lets them take turns. Rejects with a `SideError`. */
export async function measurePair(sides: SideLaunch[], durations: Durations, chooseCores: ChooseCores): Promise<void> {
  const order = shuffled(sides);
  await warmUp(order, durations);
  await allowForSpinning(order, durations);
  const isParallel = await chooseCores(sides.map(({ samples }) => samples));
  for (const side of sides) side.goesByWallClock = isParallel;
  await takeTurns(order, durations);
  // The kernel counts a benchmark's child processes among the other programs. Then both sides go by the wall clock.
  if (!sides.some(({ samples }) => hasChildren(samples.measured))) return;
  for (const slice of sides.flatMap(({ samples }) => samples.measured)) slice.costNs = slice.wallNs;
}

/** Where both sides have a thread that never rests, each would be charged for the other's turns, and any change would drown. */
async function allowForSpinning(sides: SideLaunch[], durations: Durations): Promise<void> {
  await together(sides, async (launch, samples) => {
    samples.isSpinning = await hasSpinningThread(launch, samples.warmUp);
  });
  if (!sides.every(({ samples }) => samples.isSpinning)) return;
  for (const side of sides) side.ignoreOtherThreads();
  await warmUp(sides, durations);
}

async function takeTurns(sides: SideLaunch[], { measureNs }: Durations): Promise<void> {
  const speeds = sides.map((side) => side.nsPerCall);
  const [fastest, slowest] = [Math.min(...speeds), Math.max(...speeds)];
  const sliceNs = Math.max(...sides.map((side) => side.sliceNs));
  // Equal counts keep a benchmark that changes as it runs in the same state on both sides.
  for (const side of sides)
    side.count = callsIn(sliceNs, slowest < 4 * fastest ? Math.sqrt(fastest * slowest) : side.nsPerCall);
  const longestSliceNs = Math.max(sliceNs, ...sides.map((side) => side.count * side.nsPerCall));
  const dueNs = Math.max(measureNs, ...sides.map((side) => timeForStall(side.stallNs)));

  // Strictly in turn. With ABBA, a jump in the machine's speed errs twice as much, and the second B finds its caches warm.
  for (let round = 0; round < Math.ceil(dueNs / longestSliceNs); round++) {
    for (const side of sides) side.samples.measured.push(await side.slice());
    if (wantsEmpty(sides, round)) for (const side of sides) side.samples.empty.push(await side.emptySlice());
  }
}
