import { sum } from '@perfbot/stats';
import { type ChangedFunction, changedFunctions, type Uncertainty, wholeOf } from './changes.js';
import type { Recording } from './recording.js';

/** Shares of a confirmed change. */
const [MOST, HARDLY_ANY] = [0.5, 0.25];
/** The few profiled launches can't be relied on to show a smaller ratio. */
const PLAIN_RATIO = 2;

const NOT_UNDER_PROFILER =
  "Under the profiler the two sides took about as long, so its samples don't hold the change. That may lie in inlining, or in something that happens rarely.";

export interface Explanation {
  functions: ChangedFunction[];
  /** What they leave unexplained. */
  notes: string[];
}

/** The recordings are scaled to the timing. `profiledNs` is how much longer the head took while they were made. */
export function explainChange(
  base: Recording[],
  head: Recording[],
  uncertainty: Uncertainty,
  profiledNs: number,
): Explanation {
  const { confirmedNs } = uncertainty;
  const functions = changedFunctions(base, head, uncertainty);
  if (confirmedNs === null) return { functions, notes: [] };

  const isPlain = Math.abs(Math.log(wholeOf(head) / wholeOf(base))) >= Math.log(PLAIN_RATIO);
  // Scaling would spread such a change over every function.
  if (isPlain && profiledNs / confirmedNs < HARDLY_ANY) return { functions: [], notes: [NOT_UNDER_PROFILER] };

  const shareOf = ({ difference }: ChangedFunction): number => difference / confirmedNs;
  if (sum(functions.map((one) => Math.max(0, shareOf(one)))) >= MOST) return { functions, notes: [] };

  // The outermost frame is the benchmark, which holds all of any change. Of equals, the last is the innermost.
  const caller = changedFunctions(base, head, uncertainty, (frames) => frames.slice(1)).findLast(
    (one) => shareOf(one) >= MOST,
  );
  if (caller) {
    const name = caller.file ? `${caller.name} in ${caller.file}` : caller.name;
    return { functions, notes: [`Most of the change is in ${name} and what it calls, spread over several functions.`] };
  }
  const rest = "These functions hold less than half of the change. The profile can't tell where the rest is.";
  return { functions, notes: functions.length > 0 ? [rest] : [] };
}
