// The CPU time of processes that have ended comes in ticks of 10 ms, which are longer than a slice.
import { sum } from '@perfbot/stats';
import { threadsIn } from './load-slice.js';
import type { AnswerOf, Reading } from './protocol.js';

/** A slice of load, and the first reading after it. */
export interface ReadLoad {
  answer: AnswerOf<'load'>;
  next: Reading;
}

/** Shares a launch's ticks among its requests. A slice that got a whole one would seem to have taken that long. */
export function withEvenTicks(loads: ReadLoad[]): ReadLoad[] {
  if (loads.every(({ answer, next }) => next.reapedNs === answer.before.reapedNs)) return loads;
  const total = (figure: (load: ReadLoad) => number): number => sum(loads.map(figure));
  const seenOf = ({ answer, next }: ReadLoad): number =>
    sum(threadsIn(answer, next).map(({ runNs }) => Math.max(0, runNs)));
  const unseenNs = total((load) => load.next.cpuNs - load.answer.before.cpuNs - seenOf(load));
  const serverNs = total(({ answer, next }) => next.serverNs - answer.before.serverNs);
  const requests = total(({ answer }) => answer.starts.length);
  return loads.map((load) => {
    const { answer, next } = load;
    const share = answer.starts.length / requests;
    const cpuNs = answer.before.cpuNs + seenOf(load) + share * unseenNs;
    return { answer, next: { ...next, cpuNs, serverNs: answer.before.serverNs + share * serverNs } };
  });
}
