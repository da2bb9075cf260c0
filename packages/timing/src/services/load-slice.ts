// What the generator's readings mean: how long a slice of load would have taken on cores of its own.
import { sum } from '@perfbot/stats';
import type { AnswerOf, Reading } from './protocol.js';

/** Enough of a launch's slices are left alone by busy neighbours to show what a request needs besides a core. */
const QUIET_QUANTILE = 0.2;

export interface LoadSlice {
  /** Of each request, in the order of sending. */
  latencies: number[];
  /** From the slice's start. */
  ends: number[];
  /** The time in which any request was under way. */
  wallNs: number;
  /** The time that others surely held the cores; and every wait for one, the server's for itself too. */
  surelyHeldNs: number;
  allWaitsNs: number;
  /** What its CPU time alone must take, with the work that its last request left behind. */
  busyNs: number;
  /** Up to the next slice, so that work which a request leaves behind counts. */
  serverNs: number;
  generatorNs: number;
  isBehind: boolean;
}

function unionOf(starts: number[], ends: number[]): number {
  let [total, reached] = [0, -Infinity];
  for (const [index, start] of starts.entries()) {
    const end = ends[index] ?? start;
    total += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return total;
}

/** The kernel tells a thread's CPU time only once it has left its core, so that is taken from the `next` reading. */
export function threadsIn({ before, after }: AnswerOf<'load'>, next: Reading): { runNs: number; waitNs: number }[] {
  const byId = ({ threads }: Reading) => new Map(threads.map((thread) => [thread[0], thread]));
  const [first, last] = [byId(before), byId(next)];
  return after.map(([id, ran, waited]) => {
    const [, ranBefore = 0, waitedBefore = 0] = first.get(id) ?? [];
    return { runNs: (last.get(id)?.[1] ?? ran) - ranBefore, waitNs: Math.max(0, waited - waitedBefore) };
  });
}

export function sliceOf(answer: AnswerOf<'load'>, next: Reading, cores: number): LoadSlice {
  const { starts, ends, before, generator, isBehind } = answer;
  const threads = threadsIn(answer, next);
  const busiest = threads.reduce((a, b) => (b.runNs > a.runNs ? b : a), { runNs: 0, waitNs: 0 });
  const cpuNs = Math.max(next.cpuNs - before.cpuNs, sum(threads.map(({ runNs }) => Math.max(0, runNs))));
  const wallNs = unionOf(starts, ends);
  const busyNs = Math.max(busiest.runNs, cpuNs / Math.max(1, cores));
  // A thread can't have waited for its fellows for longer than they ran.
  const surelyHeldNs = Math.max(0, busiest.waitNs - (cpuNs - busiest.runNs));
  const allWaitsNs = sum(threads.map(({ waitNs }) => waitNs)) + generator.waitNs;
  return {
    latencies: starts.map((start, index) => Math.max(1, (ends[index] ?? start) - start)),
    ends,
    wallNs,
    surelyHeldNs,
    allWaitsNs,
    busyNs,
    serverNs: Math.max(0, next.serverNs - before.serverNs),
    generatorNs: generator.cpuNs,
    isBehind,
  };
}

export function quantile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.max(0, Math.ceil(share * values.length) - 1)] ?? 0;
}

/**
 * For the slices of one launch. With one thread, all its waits were for others. With more, a wait may be for a fellow, which
 * counts. Between those bounds a slice costs its CPU time, and what the quiet slices took beyond theirs.
 *
 * Later work is what is left after the last answer. Under unbroken load it would hold up the next request.
 */
export function costsOf(slices: LoadSlice[], { withLaterWork }: { withLaterWork: boolean }): number[] {
  const bounds = slices.map(({ wallNs, surelyHeldNs, allWaitsNs, busyNs, latencies }) => {
    const floorNs = Math.max(1, withLaterWork ? busyNs : Math.min(wallNs, busyNs));
    const mostNs = Math.max(floorNs, wallNs - surelyHeldNs);
    return { floorNs, leastNs: wallNs - allWaitsNs, mostNs, requests: latencies.length };
  });
  const restNs = quantile(
    bounds.map(({ floorNs, mostNs, requests }) => (mostNs - floorNs) / requests),
    QUIET_QUANTILE,
  );
  return bounds.map(({ floorNs, leastNs, mostNs, requests }) =>
    Math.min(mostNs, Math.max(leastNs, floorNs + restNs * requests)),
  );
}
