import { randomInt } from 'node:crypto';
import type { Role } from '@perfbot/contracts';
import { median, sum } from '@perfbot/stats';
import { shuffled } from '../shuffled.js';
import { Launch, type Launcher } from './launch.js';
import {
  costOf,
  perOperation,
  SLICE_NS,
  type Slice,
  splitEmpty,
  type TimedSlice,
  totalCost,
  wallCostOf,
} from './slice.js';

export interface SideLauncher extends Launcher {
  role: Role;
}

/** What one launch measured. Its `measured` slices line up with the other side's, round by round. */
export interface LaunchSamples {
  role: Role;
  warmUp: Slice[];
  measured: Slice[];
  empty: Slice[];
  wasStillWarming?: boolean;
  /** One of its threads runs whether calls are made or not. */
  isSpinning?: boolean;
  /** CPU time of loading the benchmark and of its set-up. */
  loadNs?: number;
  warnings: string[];
}

/** One launch of each side, or a single one for a benchmark that only one side has. */
export type Pair = LaunchSamples[];

/** Carries the side on which a pair failed. */
export class SideError extends Error {
  constructor(
    readonly role: Role,
    cause: unknown,
  ) {
    super(`The ${role} side failed.`, { cause });
  }
}

/** Untimed work, such as making inputs, may stretch a slice this many times. */
export const MAX_ROUND_TRIP = 10;
const MAX_SLICE_NS = 60e6;
const RECENT_SLICES = 6;
const MAX_COUNT = 2 ** 30;

export const callsIn = (ns: number, nsPerCall: number): number =>
  Math.min(MAX_COUNT, Math.max(1, Math.round(ns / nsPerCall)));

/** One side's launch in a pair: the size of its slices, and what they measured. Its methods reject with a `SideError`. */
export class SideLaunch {
  readonly samples: LaunchSamples;
  /** Calls in the next slice. */
  count = 1;
  goesByWallClock = false;
  /** How long it has warmed up. */
  warmUpNs = 0;
  /** For each slice of the warm-up, its untimed work over its timed. */
  readonly untimedShares: number[] = [];
  readonly #nsPerCall: number[] = [];
  readonly #counts: number[] = [];
  readonly #setUpNs: number[] = [];
  #countsOtherThreads = true;

  constructor(
    readonly role: Role,
    private readonly launch: Launch,
  ) {
    this.samples = { role, warmUp: [], measured: [], empty: [], warnings: [] };
  }

  /** Never far below the mean: a slice sized by the quick calls between two stalls could last for minutes. */
  get nsPerCall(): number {
    const recent = this.#recent;
    const meanNs = recent.length > 0 ? totalCost(recent) / sum(this.#counts.slice(-recent.length)) : 0;
    return Math.max(median(this.#nsPerCall.slice(-3)), meanNs / 2);
  }

  /** The longest stall near the end of its warm-up, or 0. */
  get stallNs(): number {
    const quickest = Math.min(...this.#recent.map(perOperation));
    const stalled = this.#recent.filter((slice) => perOperation(slice) > 2 * quickest);
    return Math.max(0, ...stalled.map(({ costNs, operations }) => costNs - operations * quickest));
  }

  /** Never the first call, which may load and compile. */
  get #recent(): Slice[] {
    const { warmUp } = this.samples;
    return warmUp.slice(Math.max(1, warmUp.length - RECENT_SLICES));
  }

  /** How long its slices should be. A set-up before each leaves the caches cold, and takes the time of many calls. */
  get sliceNs(): number {
    const recent = this.#setUpNs.slice(-3);
    return Math.min(MAX_SLICE_NS, Math.max(SLICE_NS, recent.length > 0 ? Math.min(...recent) : 0));
  }

  ask<Value>(work: (launch: Launch) => Promise<Value>): Promise<Value> {
    return work(this.launch).catch((error) => Promise.reject(new SideError(this.role, error)));
  }

  /** From now on only the calling thread's time counts, so the size of a slice must be found anew. */
  ignoreOtherThreads(): void {
    this.#countsOtherThreads = false;
    this.warmUpNs = 0;
    this.samples.warmUp = [];
  }

  async #time(empty: boolean): Promise<TimedSlice> {
    const timed = await this.ask((launch) => launch.slice(this.count, empty));
    const { accounts } = timed;
    if (this.#countsOtherThreads || !accounts) return timed;
    return { ...timed, accounts: { ...accounts, cpuNs: accounts.runNs, othersWaitNs: 0, backgroundNs: 0 } };
  }

  async slice(): Promise<Slice> {
    const timed = await this.#time(false);
    return { ...timed, costNs: Math.max(1, this.goesByWallClock ? wallCostOf(timed) : costOf(timed)) };
  }

  /** What went on meanwhile is charged to the last measured slice, which set it going. */
  async emptySlice(): Promise<Slice> {
    const { empty, leftOverNs } = splitEmpty(await this.#time(true));
    const last = this.samples.measured.at(-1);
    if (last) last.costNs += leftOverNs;
    return empty;
  }

  /** Also finds the size of the next slice. */
  async warmUpSlice(): Promise<void> {
    const started = performance.now();
    const slice = await this.slice();
    const { setUpNs = 0 } = slice;
    const untimedNs = Math.max(0, (performance.now() - started) * 1e6 - slice.wallNs - setUpNs);
    const sliceNs = Math.max(slice.costNs, untimedNs / MAX_ROUND_TRIP);
    this.samples.warmUp.push(slice);
    this.untimedShares.push(untimedNs / slice.wallNs);
    this.warmUpNs += sliceNs;
    this.#nsPerCall.push(sliceNs / this.count);
    this.#counts.push(this.count);
    this.#setUpNs.push(setUpNs);
    const growth = setUpNs > SLICE_NS ? 1000 : 16;
    this.count = Math.min(callsIn(this.sliceNs, sliceNs / this.count), this.count * growth);
  }
}

/** Launches each side afresh for `work`, with the benchmark set up. Rejects with a `SideError`. */
export async function withLaunches<Value>(
  launchers: SideLauncher[],
  name: string,
  logged: boolean,
  work: (sides: SideLaunch[]) => Promise<Value>,
): Promise<Value> {
  const seed = { PERFBOT_SEED: String(randomInt(1e9, 2e9)) };
  const launches = launchers.map(({ role, sandbox, program }) => ({
    role,
    launch: new Launch({ sandbox, program: { ...program, env: { ...seed, ...program.env } } }, logged),
  }));
  const sides = launches.map(({ role, launch }) => new SideLaunch(role, launch));
  try {
    await together(sides, async (launch, samples) => {
      await launch.start();
      samples.loadNs = (await launch.select(name)).loadNs;
    });
    return await work(sides);
  } finally {
    await Promise.all(launches.map(({ launch }) => launch.dispose()));
  }
}

/** Waits for all sides, even where one fails. */
export async function together(
  sides: SideLaunch[],
  work: (launch: Launch, samples: LaunchSamples) => Promise<unknown>,
): Promise<void> {
  const asked = shuffled(sides).map((side) => side.ask((launch) => work(launch, side.samples)));
  for (const outcome of await Promise.allSettled(asked)) if (outcome.status === 'rejected') throw outcome.reason;
}
