// Whether a step may take turns. An objection is a clause that can follow "since".
import { sum } from '@perfbot/stats';
import type { Readings } from './readings.js';
import { type Both, cpuOf, gapOf, type Watched } from './watched.js';

/** A shorter launch has too few turns, and the machine drifts little between it and the next. */
const LEAST_CPU_NS = 0.5e9;
/** A sign may turn up this often by chance. Waits that stay below it can hide about 1% of the time. */
const CHANCE = { idle: { count: 1, share: 0.004 }, clock: { count: 2, share: 0.005 } };
/** A cold disk cache explains no more waiting than this. */
const COLD_SHARE = 0.25;
/** Stopping and waking costs each thread some microseconds a turn, which must not pass for a change. */
const THREADS = { most: 256, apart: 8 };
const MEMORY_SHARE = 0.75;
/** How far a launch in turns may lie from one by itself, which the machine's drift moves too. */
const ALIKE = { least: 0.75, most: 1.5, ratio: 1.1 };
const SAME_END = { launches: 3, share: 0.02, ns: 100e6 };

export const WAITS = 'it sleeps, or waits for I/O or another program';
export const GOES_BY_CLOCK = 'how much it does seems to depend on the clock';

export function isLong(both: Both): boolean {
  return both.some(({ wall }) => wall >= LEAST_CPU_NS);
}

/** From launches by themselves. */
export function objectionAlone(both: Both): string | null {
  if (both.some(({ readings }) => readings.count === 0) && both.every(({ wall }) => wall >= LEAST_CPU_NS))
    return "this system doesn't let its processes be followed";
  const sign = both.map((launch) => objectionToSigns([launch])).find(Boolean);
  if (sign) return sign;
  if (both.some((launch) => cpuOf(launch) < LEAST_CPU_NS)) return 'a side works for under half a second';
  const threadsOf = ({ readings }: Watched): number => readings.mean('threads');
  if (Math.max(...both.map(threadsOf)) > THREADS.most) return `it has over ${THREADS.most} threads`;
  return gapOf(both, threadsOf) > THREADS.apart ? 'one side has many more threads' : null;
}

/** Whether a second launch might not wait. */
export function mayHaveBeenCold(both: Both): boolean {
  const waitsLittle = (launch: Watched): boolean =>
    cpuOf(launch) >= LEAST_CPU_NS && launch.readings.idle.count < COLD_SHARE * launch.readings.count;
  return objectionAlone(both) === WAITS && both.every(waitsLittle);
}

/** From all of one side's launches. A wait goes on while its launch is stopped, and a clock runs on. */
export function objectionToSigns(launches: Watched[]): string | null {
  const total = (figure: (readings: Readings) => number): number =>
    sum(launches.map(({ readings }) => figure(readings)));
  const isOften = (found: number, { count, share }: typeof CHANCE.idle): boolean =>
    found > count + share * total((readings) => readings.count);
  const [idle, readsClock] = [total((readings) => readings.idle.count), total(({ sums }) => sums.readsClock)];
  if (isOften(idle, CHANCE.idle)) return WAITS;
  if (isOften(readsClock, CHANCE.clock)) return GOES_BY_CLOCK;
  return total(({ sums }) => sums.disowns) > 0 ? "it doesn't wait for its children" : null;
}

/**
 * Whether launches in turns lie off all those by themselves, in one and the same way. Work up to a deadline halves in
 * turns, work on a timer doubles, and so may work whose data the other side evicts.
 */
export function differsAlways(alone: Both[], inTurns: Both): boolean {
  const ways = alone.map((both) => {
    const [base, head] = [cpuOf(inTurns[0]) / cpuOf(both[0]), cpuOf(inTurns[1]) / cpuOf(both[1])];
    const bySide = [base, head].flatMap((share) => [share < ALIKE.least, share > ALIKE.most]);
    return [...bySide, base > ALIKE.ratio * head, head > ALIKE.ratio * base];
  });
  return Boolean(ways[0]?.some((_, way) => ways.every((found) => found[way])));
}

/** Stopped for half of the time, it still ends when it did by itself. Busy neighbours can hide that from its CPU time. */
export function endsOnTime(alone: Watched, inTurns: Watched[]): boolean {
  const margin = SAME_END.ns + SAME_END.share * alone.wall;
  return inTurns.length >= SAME_END.launches && inTurns.every(({ elapsed }) => Math.abs(elapsed - alone.wall) < margin);
}

/** `launches` has each side's steps. */
export function fitsTwice(launches: Watched[][], freeBytes: number): boolean {
  const peaks = launches.map((steps) =>
    Math.max(...steps.flatMap(({ memory, readings }) => [memory, readings.peakBytes])),
  );
  return sum(peaks) <= MEMORY_SHARE * freeBytes;
}
