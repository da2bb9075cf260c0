import type { Role } from '@perfbot/contracts';
import type { AnswerOf, RequestOf } from '@perfbot/contracts/launch';
import type { WarmUp } from '@perfbot/harnesses';
import { sum } from '@perfbot/stats';
import {
  callsIn,
  MAX_ROUND_TRIP,
  runOwnEngine,
  type SideLaunch,
  type SideLauncher,
  SLICE_NS,
  type Slice,
  warmUp,
  withLaunches,
} from '@perfbot/timing';

/** Long, so that what it costs to start and stop counting is lost in it. */
const STRETCH_NS = 25e6;
const METERED_NS: Record<Purpose, number> = { counters: 100e6, allocations: 70e6, stacks: 250e6 };
/** With untimed work, such as making inputs, metering takes no longer than this many times as long. */
const MAX_SLOWDOWN = 4;
/** A profiler writes its file as the process ends. */
const EXIT_MS = 60_000;

export type Purpose = RequestOf<'start-profile'>['purpose'];

export interface Metering {
  name: string;
  warmUp: WarmUp;
  hasOwnEngine: boolean;
  /** One after another. */
  purposes: Purpose[];
  switchesPerf: boolean;
}

export interface Metered {
  /** Null where the harness's own engine ran. */
  profiled: AnswerOf<'profiled'> | null;
  operations: number;
  costNs: number;
}

type Found = Record<Role, Partial<Record<Purpose, Metered>>>;

const totalsOf = (slices: Slice[]): Omit<Metered, 'profiled'> => ({
  operations: sum(slices.map(({ operations }) => operations)),
  costNs: sum(slices.map(({ costNs }) => costNs)),
});

/** Runs a fresh launch of each side, in turns, and meters it once it is warm. Rejects with a `SideError`. */
export function meterLaunches(launchers: SideLauncher[], options: Metering): Promise<Found> {
  return withLaunches(launchers, options.name, false, async (sides) => {
    const found: Found = { base: {}, head: {} };
    if (options.hasOwnEngine) {
      await runOwnEngine(sides);
      for (const { role, samples } of sides)
        found[role].stacks = { profiled: null, ...totalsOf(samples.measured.slice(-1)) };
    } else {
      await warmUp(sides, { leastWarmUpNs: options.warmUp.firstNs, mostWarmUpNs: options.warmUp.mostNs });
      for (const purpose of options.purposes) await meterInTurns(sides, purpose, options.switchesPerf, found);
    }
    for (const side of sides) await side.ask((launch) => launch.finish(false, EXIT_MS));
    return found;
  });
}

async function meterInTurns(sides: SideLaunch[], purpose: Purpose, switchesPerf: boolean, found: Found): Promise<void> {
  const plans = sides.map((side) => {
    // A longer slice would hold more inputs at once than the timing did.
    const hasUntimedWork = Math.min(...side.untimedShares.slice(-10)) > 2;
    side.count = callsIn(hasUntimedWork ? SLICE_NS : STRETCH_NS, side.nsPerCall);
    const dueNs = METERED_NS[purpose] * (hasUntimedWork ? MAX_SLOWDOWN / MAX_ROUND_TRIP : 1);
    return { side, rounds: Math.ceil(dueNs / (side.count * side.nsPerCall)), slices: [] as Slice[] };
  });
  for (const side of sides) await side.ask((launch) => launch.startProfile({ purpose, switchesPerf }));
  for (let round = 0; plans.some(({ rounds }) => round < rounds); round++) {
    for (const { side, slices } of plans.filter(({ rounds }) => round < rounds)) {
      slices.push(await side.slice());
      if (purpose === 'allocations') await side.emptySlice();
    }
  }
  for (const { side, slices } of plans)
    found[side.role][purpose] = { profiled: await side.ask((launch) => launch.stopProfile()), ...totalsOf(slices) };
}
