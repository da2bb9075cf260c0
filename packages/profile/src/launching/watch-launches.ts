import type { Role } from '@perfbot/contracts';
import type { AnswerOf, LaunchRequest } from '@perfbot/contracts/launch';
import type { WarmUp } from '@perfbot/harnesses';
import { sum } from '@perfbot/stats';
import {
  hasSettled,
  Launch,
  SideError,
  type SideLauncher,
  SLICE_NS,
  type Slice,
  toSlice,
  totalCost,
} from '@perfbot/timing';

/** Long, so that what it costs to start and stop counting is lost in it. */
const STRETCH_NS = 25e6;
const WATCHED_NS: Record<Purpose, number> = { counters: 100e6, allocations: 70e6, stacks: 250e6 };
/** Untimed work, such as making inputs, may stretch a slice this far. */
const MAX_ROUND_TRIP = 10;
/** With such work, a launch is watched for no longer than this many times its due. */
const MAX_PATIENCE = 4;
const MAX_COUNT = 2 ** 30;
/** A profiler writes its file as the process ends. */
const EXIT_MS = 60_000;

export type Purpose = Extract<LaunchRequest, { type: 'watch' }>['purpose'];
type Watches = Partial<Record<Purpose, Watch>>;

export interface Watching {
  name: string;
  warmUp: WarmUp;
  hasOwnEngine: boolean;
  /** One after another. */
  purposes: Purpose[];
  switchesPerf: boolean;
}

export interface Watch {
  /** Null where the harness's own engine ran. */
  watched: AnswerOf<'watched'> | null;
  operations: number;
  costNs: number;
}

/** Runs a fresh launch of each side, in turns, and watches it once it is warm. Rejects with a `SideError`. */
export async function watchLaunches(sides: SideLauncher[], options: Watching): Promise<Map<Role, Watches>> {
  const runs = sides.map((side) => {
    const launch = new Launch(side, false);
    return { role: side.role, launch, turns: (options.hasOwnEngine ? engineTurns : slicedTurns)(launch, options) };
  });
  const watches = new Map<Role, Watches>();
  const blaming = <Value>(role: Role, work: Promise<Value>): Promise<Value> =>
    work.catch((error) => Promise.reject(new SideError(role, error)));
  try {
    for (const { role, launch } of runs)
      await blaming(
        role,
        launch.start().then(() => launch.select(options.name, true)),
      );
    while (watches.size < runs.length) {
      for (const { role, turns } of runs.filter((run) => !watches.has(run.role))) {
        const turn = await blaming(role, turns.next());
        if (turn.done) watches.set(role, turn.value);
      }
    }
    for (const { role, launch } of runs) await blaming(role, launch.finish(false, EXIT_MS));
  } finally {
    await Promise.all(runs.map(({ launch }) => launch.dispose()));
  }
  return watches;
}

async function* slicedTurns(
  launch: Launch,
  { warmUp, purposes, switchesPerf }: Watching,
): AsyncGenerator<void, Watches> {
  const warming: Slice[] = [];
  let [count, nsPerCall, spentNs] = [1, 0, 0];
  const untimedShares: number[] = [];
  const callsIn = (ns: number): number => Math.min(MAX_COUNT, Math.max(1, Math.round(ns / nsPerCall)));
  while (spentNs < warmUp.mostNs && (spentNs < warmUp.firstNs || !hasSettled(warming))) {
    const started = performance.now();
    const slice = toSlice(await launch.slice(count, false));
    const untimedNs = (performance.now() - started) * 1e6 - slice.wallNs;
    const sliceNs = Math.max(slice.costNs, untimedNs / MAX_ROUND_TRIP);
    warming.push(slice);
    untimedShares.push(untimedNs / slice.wallNs);
    [nsPerCall, spentNs] = [sliceNs / count, spentNs + sliceNs];
    count = Math.min(callsIn(SLICE_NS), count * 16);
    if (warming.length % 4 === 0) await launch.slice(count, true);
    yield;
  }

  // A longer slice would hold more inputs at once than the timing did.
  const hasUntimedWork = Math.min(...untimedShares.slice(-10)) > 2;
  count = callsIn(hasUntimedWork ? SLICE_NS : STRETCH_NS);
  const watches: Watches = {};
  for (const purpose of purposes) {
    await launch.watch({ type: 'watch', purpose, switchesPerf });
    const slices: Slice[] = [];
    const dueNs = WATCHED_NS[purpose] * (hasUntimedWork ? MAX_PATIENCE / MAX_ROUND_TRIP : 1);
    for (let ns = 0; ns < dueNs; ns += count * nsPerCall) {
      slices.push(toSlice(await launch.slice(count, false)));
      if (purpose === 'allocations') await launch.slice(count, true);
      yield;
    }
    const operations = sum(slices.map((slice) => slice.operations));
    watches[purpose] = { watched: await launch.unwatch(), operations, costNs: totalCost(slices) };
  }
  return watches;
}

async function* engineTurns(launch: Launch): AsyncGenerator<void, Watches> {
  for (;;) {
    const { result } = await launch.step();
    const last = result?.iterations.at(-1);
    if (last) return { stacks: { watched: null, operations: last.operations, costNs: last.wallNs } };
    yield;
  }
}
