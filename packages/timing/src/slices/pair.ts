import type { Role } from '@perfbot/contracts';
import type { AnswerOf } from '@perfbot/contracts/launch';
import { median } from '@perfbot/stats';
import { shuffled } from '../shuffled.js';
import { Launch, type Launcher } from './launch.js';
import { SLICE_NS, type Slice, splitEmpty, toSlice, totalCost, toWallSlice } from './slice.js';
import { hasSpinningThread, ofCallingThread } from './spinning-threads.js';
import { hasSettled, isGettingFaster } from './warm-up.js';

export interface SideLauncher extends Launcher {
  role: Role;
}

/** What one launch measured. Its `measured` slices line up with the other side's, round by round. */
export interface LaunchSamples {
  role: Role;
  warmUp: Slice[];
  measured: Slice[];
  empty: Slice[];
  wasStillWarming: boolean;
  /** One of its threads runs whether calls are made or not. */
  isSpinning?: boolean;
  /** CPU time of loading the benchmark and of its set-up. */
  loadNs?: number;
  warnings: string[];
}

/** One launch of each side, or a single one for a benchmark that only one side has. */
export type Pair = LaunchSamples[];

/** Times for each side. */
export interface Pace {
  leastWarmUpNs: number;
  mostWarmUpNs: number;
  measureNs: number;
  /** The share of the time that other threads take even once it is warm. */
  usualAside?: number;
}

/** Carries the side on which a pair failed. */
export class SideError extends Error {
  readonly role: Role;

  constructor(role: Role, cause: unknown) {
    super(`The ${role} side failed.`, { cause });
    this.role = role;
  }
}

const ROUNDS_PER_EMPTY = { quick: 4, slow: 16 };
const QUICK_CALL_NS = 500;
/** Untimed work, such as making inputs, may stretch a slice this far. */
const MAX_ROUND_TRIP_NS = 10 * SLICE_NS;
const MAX_COUNT = 2 ** 30;

class Runner {
  readonly launch: Launch;
  readonly samples: LaunchSamples;
  /** Calls in the next slice. */
  count = 1;
  goesByWallClock = false;
  readonly #nsPerCall: number[] = [];
  #spentNs = 0;
  #countsOtherThreads = true;

  constructor(launcher: SideLauncher, isFirst: boolean) {
    this.launch = new Launch(launcher, isFirst);
    this.samples = { role: launcher.role, warmUp: [], measured: [], empty: [], wasStillWarming: false, warnings: [] };
  }

  get nsPerCall(): number {
    return median(this.#nsPerCall.slice(-3));
  }

  async blame<Value>(work: Promise<Value>): Promise<Value> {
    try {
      return await work;
    } catch (error) {
      throw new SideError(this.samples.role, error);
    }
  }

  /** From now on only the calling thread's time counts, so the size of a slice must be found anew. */
  ignoreOtherThreads(): void {
    this.#countsOtherThreads = false;
    this.#spentNs = 0;
    this.samples.warmUp = [];
  }

  async #time(empty: boolean): Promise<AnswerOf<'timed'>> {
    const timed = await this.blame(this.launch.slice(this.count, empty));
    return this.#countsOtherThreads ? timed : ofCallingThread(timed);
  }

  async slice(): Promise<Slice> {
    return (this.goesByWallClock ? toWallSlice : toSlice)(await this.#time(false));
  }

  /** What went on meanwhile is charged to the last measured slice, which set it going. */
  async emptySlice(): Promise<Slice> {
    const { empty, leftOverNs } = splitEmpty(await this.#time(true));
    const last = this.samples.measured.at(-1);
    if (last) last.costNs += leftOverNs;
    return empty;
  }

  async warmUp(): Promise<void> {
    const started = performance.now();
    const slice = await this.slice();
    const roundTripNs = (performance.now() - started) * 1e6;
    this.samples.warmUp.push(slice);
    const untimedNs = Math.max(0, roundTripNs - slice.wallNs);
    const sliceNs = Math.max(slice.costNs, (untimedNs * SLICE_NS) / MAX_ROUND_TRIP_NS);
    this.#spentNs += sliceNs;
    this.#nsPerCall.push(sliceNs / this.count);
    this.count = Math.min(callsFor(sliceNs / this.count), this.count * 16);
  }

  isWarm({ leastWarmUpNs, mostWarmUpNs, usualAside }: Pace): boolean {
    if (this.#spentNs >= mostWarmUpNs) return true;
    return this.#spentNs >= leastWarmUpNs && hasSettled(this.samples.warmUp, usualAside);
  }
}

const callsFor = (nsPerCall: number): number => Math.min(MAX_COUNT, Math.max(1, Math.round(SLICE_NS / nsPerCall)));

export interface PairPlan {
  name: string;
  pace: Pace;
  isFirst: boolean;
  /** Called once both sides are warm. It may move them, and says whether their threads run on several cores. */
  settleCores(warm: LaunchSamples[]): Promise<boolean>;
}

/** Launches each side afresh, and lets them take turns. Rejects with a `SideError`. */
export async function measurePair(
  launchers: SideLauncher[],
  { name, pace, isFirst, settleCores }: PairPlan,
): Promise<Pair> {
  const runners = launchers.map((launcher) => new Runner(launcher, isFirst));
  try {
    await together(runners, async ({ launch, samples }) => {
      await launch.start();
      samples.loadNs = (await launch.select(name)).loadNs;
    });
    const order = shuffled(runners);
    await warmUp(order, pace);
    await allowForSpinning(order, pace);
    const isParallel = await settleCores(runners.map(({ samples }) => samples));
    for (const runner of runners) runner.goesByWallClock = isParallel;
    await takeTurns(order, pace);
    await together(runners, async ({ launch, samples }) => {
      samples.warnings = (await launch.finish(isFirst)).warnings;
    });
  } finally {
    await Promise.all(runners.map(({ launch }) => launch.dispose()));
  }
  return onOneClock(runners.map(({ samples }) => samples));
}

async function together(runners: Runner[], work: (runner: Runner) => Promise<void>): Promise<void> {
  const outcomes = await Promise.allSettled(shuffled(runners).map((runner) => runner.blame(work(runner))));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}

async function warmUp(runners: Runner[], pace: Pace): Promise<void> {
  for (let round = 0; runners.some((runner) => !runner.isWarm(pace)); round++) {
    for (const runner of runners) {
      // A warm side keeps step with the other, unless its calls are too slow for that.
      if (runner.isWarm(pace) && runner.nsPerCall > 4 * SLICE_NS) continue;
      await runner.warmUp();
    }
    if (wantsEmpty(runners, round)) for (const runner of runners) await runner.emptySlice();
  }
  // A slow benchmark has too few slices to show a trend.
  for (const { samples } of runners) {
    samples.wasStillWarming =
      totalCost(samples.warmUp) >= pace.mostWarmUpNs && samples.warmUp.length >= 10 && isGettingFaster(samples.warmUp);
  }
}

/** Where both sides have a thread that never rests, each would be charged for the other's turns, and any change would drown. */
async function allowForSpinning(runners: Runner[], pace: Pace): Promise<void> {
  await together(runners, async ({ launch, samples }) => {
    samples.isSpinning = await hasSpinningThread(launch, samples.warmUp);
  });
  if (!runners.every(({ samples }) => samples.isSpinning)) return;
  for (const runner of runners) runner.ignoreOtherThreads();
  await warmUp(runners, pace);
}

async function takeTurns(runners: Runner[], { measureNs }: Pace): Promise<void> {
  const speeds = runners.map((runner) => runner.nsPerCall);
  const [fastest, slowest] = [Math.min(...speeds), Math.max(...speeds)];
  // Equal counts keep a benchmark that changes as it runs in the same state on both sides.
  for (const runner of runners)
    runner.count = callsFor(slowest < 4 * fastest ? Math.sqrt(fastest * slowest) : runner.nsPerCall);
  const longestSliceNs = Math.max(SLICE_NS, ...runners.map((runner) => runner.count * runner.nsPerCall));

  // Strictly in turn. With ABBA, a jump in the machine's speed errs twice as much, and the second B finds its caches warm.
  for (let round = 0; round < Math.ceil(measureNs / longestSliceNs); round++) {
    for (const runner of runners) runner.samples.measured.push(await runner.slice());
    if (wantsEmpty(runners, round)) for (const runner of runners) runner.samples.empty.push(await runner.emptySlice());
  }
}

/** Beside a slow call the harness's own cost is too small to need much measuring. */
function wantsEmpty(runners: Runner[], round: number): boolean {
  const isQuick = runners.some(({ nsPerCall }) => nsPerCall < QUICK_CALL_NS);
  return round % (isQuick ? ROUNDS_PER_EMPTY.quick : ROUNDS_PER_EMPTY.slow) === 0;
}

/** The kernel counts a benchmark's child processes among the other programs. Then both sides go by the wall clock. */
function onOneClock(pair: Pair): Pair {
  if (!pair.some(({ measured }) => measured.some((slice) => slice.hasChildren))) return pair;
  return pair.map((samples) => ({
    ...samples,
    measured: samples.measured.map((slice) => ({ ...slice, costNs: slice.wallNs })),
  }));
}
