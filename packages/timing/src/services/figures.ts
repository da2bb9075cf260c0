// One launch's slices become its figures.
import type { ServiceMetric } from '@perfbot/config';
import { mean, sum } from '@perfbot/stats';
import type { Endpoint } from './endpoint.js';
import { latenciesOf } from './latencies.js';
import { costsOf, type LoadSlice, quantile } from './load-slice.js';

/** A generator that is busy for this share of the time sets the pace. */
const SATURATED = 0.9;
/** A larger answer doesn't fit in the socket, so the server waits for it to be read. */
const LARGE_BYTES = 256 * 1024;

export interface LaunchFigures {
  /** 0 where the system doesn't tell. */
  values: Record<ServiceMetric, number>;
  requests: number;
  isBehind: boolean;
  isGeneratorBound: boolean;
}

export function figuresOf(
  { connections, rate }: Pick<Endpoint, 'connections' | 'rate'>,
  slices: LoadSlice[],
  { peakBytes, answerBytes, isRestless }: { peakBytes: number; answerBytes: number; isRestless: boolean },
): LaunchFigures {
  const total = (figure: (slice: LoadSlice) => number): number => sum(slices.map(figure));
  // A thread that never rests runs and waits whatever the requests do, so its accounts say nothing of them.
  const costs = isRestless ? slices.map(({ wallNs }) => wallNs) : costsOf(slices, { withLaterWork: true });
  const requests = total(({ latencies }) => latencies.length);
  const latencies = latenciesOf({ connections, rate }, slices, costs);
  const isBehind = slices.some((slice) => slice.isBehind);
  const loadNs = rate ? Math.max((requests * 1e9) / rate, isBehind ? sum(costs) : 0) : sum(costs);
  // With one request at a time, the generator works between the end of one and the start of the next.
  const mayHoldBack = rate > 0 || connections > 1 || answerBytes > LARGE_BYTES;
  return {
    values: {
      // By Little's law, which holds even where a delayed generator let the queue run dry.
      time: rate ? mean(latencies) : (connections * loadNs) / requests,
      throughput: (requests * 1e9) / loadNs,
      p99: quantile(latencies, 0.99),
      cpu: total(({ serverNs }) => serverNs) / requests,
      memory: peakBytes,
    },
    requests,
    isBehind,
    isGeneratorBound: mayHoldBack && total(({ generatorNs }) => generatorNs) > SATURATED * loadNs,
  };
}
