// What each request of a launch would have taken, had its slice taken only what it cost.
import { sum } from '@perfbot/stats';
import type { Endpoint } from './endpoint.js';
import { type LoadSlice, quantile } from './load-slice.js';

/** So many requests at least meet neither a neighbour nor a queue. */
const UNHINDERED = 0.05;

/** Takes an amount off the longest of some times, which are those that were held up. */
function shortened(times: number[], byNs: number): number[] {
  let [left, count] = [Math.max(1, sum(times) - byNs), times.length];
  for (const ns of Float64Array.from(times).sort()) {
    if (ns * count > left) return times.map((one) => Math.min(one, left / count));
    [left, count] = [left - ns, count - 1];
  }
  return times;
}

/** At a rate a neighbour also builds up a queue. So the answers are played again, without its time, against the planned starts. */
function replayed({ latencies, ends }: LoadSlice, heldNs: number, intervalNs: number, quickNs: number): number[] {
  const answers = latencies.map((ns, index) => ({ ns, end: ends[index] ?? 0, due: index * intervalNs }));
  answers.sort((a, b) => a.end - b.end);
  const steps = answers.map(({ ns, end }, index) => Math.min(ns, end - (answers[index - 1]?.end ?? -Infinity)));
  const ownSteps = shortened(steps, heldNs);
  let clock = 0;
  return answers.map(({ ns, due }, index) => {
    clock = Math.max(clock, due) + (ownSteps[index] ?? 0);
    return Math.min(ns, Math.max(quickNs, clock - due));
  });
}

export function latenciesOf(
  { connections, rate }: Pick<Endpoint, 'connections' | 'rate'>,
  slices: LoadSlice[],
  costs: number[],
): number[] {
  const quickNs = quantile(
    slices.flatMap(({ latencies }) => latencies),
    UNHINDERED,
  );
  return slices.flatMap((slice, index) => {
    const { latencies, wallNs } = slice;
    const costNs = Math.min(wallNs, costs[index] ?? wallNs);
    if (rate) return replayed(slice, wallNs - costNs, 1e9 / rate, quickNs);
    if (connections === 1) return shortened(latencies, wallNs - costNs);
    // All were held up together. The first request of each connection met a server with nothing else to do.
    return latencies.slice(connections).map((ns) => (ns * costNs) / wallNs);
  });
}
