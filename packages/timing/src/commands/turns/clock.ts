// On how many cores a step takes its turns, and what its time then is.
import { sum } from '@perfbot/stats';
import { type Both, cpuOf, gapOf, type Watched } from './watched.js';

export interface Clock {
  /** It stays on one core, the same for both sides. */
  isSerial: boolean;
  /** Its CPU time, its turns less its waits for a core, or its turns as they are. */
  counts: 'cpu' | 'accounts' | 'wall';
}

/** As for a function: below these, the other threads are taken for the runtime's compiler and collector. */
const SERIAL = { runnable: 1.15, othersShare: 0.15, othersApart: 0.025, alone: 1.03 };
const MOSTLY_SEEN = 0.8;
/** How much of a launch by itself may be off the core, if its CPU time is to stand for it. */
const OFF_CORE_SHARE = 0.015;
/** And by how much the sides may then differ in that. */
const OFF_CORE_APART = { share: 0.02, ns: 50e6 };

/** Threads that come and go between two readings take their accounts with them. */
const isSeen = (launch: Watched): boolean => launch.readings.sums.run >= MOSTLY_SEEN * cpuOf(launch);

/** The least time for which it neither ran nor wanted to. That holds the waits that are too short for a reading to meet. */
function offCoreNs(launch: Watched): number {
  const { wall, waited, readings } = launch;
  // The last turn has no reading, and a wait enters the accounts only once it is over.
  const waits = readings.sums.wait + 2 * readings.mean('wait');
  return Math.max(0, wall - cpuOf(launch) - Math.max(waits, waited ?? 0) - readings.sums.stolen);
}

/** From launches by themselves, on all of `cores`. Threads that wait for one count, so busy neighbours hide nothing. */
export function chooseClock(both: Both, cores: number): Clock {
  const othersOf = ({ readings: { sums } }: Watched): number => 1 - sums.busiestRun / sums.run;
  const runnableOf = ({ readings }: Watched): number => readings.mean('runnable');
  const needsOne = (launch: Watched): boolean =>
    runnableOf(launch) <= SERIAL.runnable || (isSeen(launch) && othersOf(launch) < SERIAL.othersShare);
  // One core would hide that a side has moved a little of its work to another thread.
  const hasMovedWork =
    both.every(isSeen) &&
    gapOf(both, othersOf) > SERIAL.othersApart &&
    Math.max(...both.map(runnableOf)) > SERIAL.alone;
  const isSerial = cores === 1 || (both.every(needsOne) && !hasMovedWork);
  if (!isSerial) return { isSerial, counts: both.every(isSeen) ? 'accounts' : 'wall' };
  return { isSerial, counts: both.every((one) => offCoreNs(one) <= OFF_CORE_SHARE * cpuOf(one)) ? 'cpu' : 'wall' };
}

/** Whether the rounds so far show waits on one side that its CPU time leaves out. */
export function missesWaits({ counts }: Clock, rounds: Both[]): boolean {
  const seen = rounds.filter((both) => both.every(isSeen));
  const gap = Math.abs(sum(seen.map(([base, head]) => offCoreNs(head) - offCoreNs(base))));
  return counts === 'cpu' && gap > OFF_CORE_APART.ns + OFF_CORE_APART.share * sum(seen.map(([base]) => cpuOf(base)));
}

export function timeInTurns(launch: Watched, { counts }: Clock): number {
  const { wall, readings } = launch;
  if (counts === 'cpu') return cpuOf(launch) + readings.idle.wall;
  return counts === 'accounts' && readings.count > 0 ? readings.undisturbed(wall, cpuOf(launch)) : wall;
}
