// The pairs of one request become its rows.
import { SERVICE_METRICS, type ServiceMetric } from '@perfbot/config';
import type { Result, Role, Rounds, Side } from '@perfbot/contracts';
import { median, type Rule } from '@perfbot/stats';
import { judgeSeries } from '../commands/judge-series.js';
import type { Endpoint } from './endpoint.js';
import type { LaunchFigures } from './figures.js';
import type { ServicePair } from './service-pairs.js';

const ROLES = ['base', 'head'] as const;
const UNITS: Record<ServiceMetric, string> = { time: 'ns', throughput: 'req/s', p99: 'ns', cpu: 'ns', memory: 'B' };
/** A launch's tail rests on a few requests, and its peak on when the collector happened to run. */
const THRESHOLDS = { p99: 0.1, memory: 0.05, memoryBytes: 1024 ** 2 };
const OF_THE_CLIENT: string[] = ['time', 'throughput', 'p99'];

const UNEQUAL = 1.5;
/** The verdict that says so of a side. */
const WHEN_BETTER = { base: 'worse', head: 'better' };
const WHEN_WORSE = { base: 'better', head: 'worse' };

const MORE_REQUESTS = 'The side with more memory also answered many more requests. A fixed rate gives both the same.';
const GENERATOR_BOUND =
  'The load generator was the bottleneck, so this understates what the server can do. Go by its CPU time, or lower concurrency or rate.';

export type Sides = Partial<Record<Role, Side>>;

const launchesOf = (pairs: ServicePair[], role: Role): LaunchFigures[] => pairs.flatMap((pair) => pair[role] ?? []);

function valuesOf(pairs: ServicePair[], role: Role, metric: ServiceMetric): number[] | null {
  const values = launchesOf(pairs, role).map((launch) => launch.values[metric]);
  return values.length > 0 ? values : null;
}

/** Those that are wanted, and that the system tells. */
export function metricsIn({ benchmark: { metrics } }: Endpoint, pairs: ServicePair[]): ServiceMetric[] {
  const isTold = (metric: ServiceMetric): boolean =>
    ROLES.some((role) => valuesOf(pairs, role, metric)?.some((value) => value > 0));
  return SERVICE_METRICS.filter((metric) => (!metrics || metric in metrics) && isTold(metric));
}

function usualThreshold(metric: ServiceMetric, values: number[]): number | undefined {
  if (metric === 'p99') return THRESHOLDS.p99;
  return metric === 'memory' ? Math.max(THRESHOLDS.memory, THRESHOLDS.memoryBytes / median(values)) : undefined;
}

/** With an interval that misses at `errorRate`. */
export function rowOf(
  { name, benchmark }: Endpoint,
  metric: ServiceMetric,
  pairs: ServicePair[],
  rule: Rule,
  errorRate: number,
): Result {
  const [base, head] = [valuesOf(pairs, 'base', metric), valuesOf(pairs, 'head', metric)];
  const direction = metric === 'throughput' ? 'bigger' : 'smaller';
  const threshold = benchmark.metrics?.[metric]?.threshold ?? usualThreshold(metric, base ?? head ?? []);
  return judgeSeries(
    name,
    { metric, unit: UNITS[metric], direction, base, head, isExact: false, resolution: 0, warnings: [] },
    { rule, errorRate, threshold, isPeakMemory: false },
  );
}

/** A much faster side gets more requests, and a heap grows with those. */
function withUnequalLoad(row: Result, pairs: ServicePair[]): Result {
  const requestsOf = (role: Role): number => median(launchesOf(pairs, role).map(({ requests }) => requests));
  const [larger, smaller] = row.verdict === 'worse' ? (['head', 'base'] as const) : ROLES;
  const isChange = row.verdict === 'worse' || row.verdict === 'better';
  if (!isChange || requestsOf(larger) < UNEQUAL * requestsOf(smaller)) return row;
  return { ...row, verdict: 'inconclusive', warnings: [MORE_REQUESTS, ...row.warnings] };
}

/** Says where the load was not what was asked for, and takes back a verdict that this could explain. */
export function withLoadWarnings(row: Result, { rate }: Endpoint, pairs: ServicePair[], sides: Sides): Result {
  if (row.metric === 'memory') return withUnequalLoad(row, pairs);
  if (!OF_THE_CLIENT.includes(row.metric)) return row;
  const mostly = (sign: 'isGeneratorBound' | 'isBehind'): Role[] =>
    ROLES.filter((role) => 2 * launchesOf(pairs, role).filter((launch) => launch[sign]).length > pairs.length);
  const bound = mostly('isGeneratorBound');
  const behind = mostly('isBehind').filter((role) => !bound.includes(role));
  const requests = Math.round(median(ROLES.flatMap((role) => launchesOf(pairs, role).map((one) => one.requests))));
  const warnings = [
    ...(bound.length > 0 ? [GENERATOR_BOUND] : []),
    ...behind.map(
      (role) =>
        `${sides[role]?.label} fell over a second behind the rate of ${rate} a second, so its times depend on how long the load lasted. Lower the rate.`,
    ),
    ...(row.metric === 'p99' && requests < 100
      ? [`A launch has time for only ${requests} of these requests, so this is the time of its slowest.`]
      : []),
  ];
  // The generator makes a side seem worse than it is. A load that was given up on makes its times seem better.
  const cutShort = row.metric === 'throughput' ? [] : behind;
  const isDoubted =
    bound.some((role) => row.verdict !== WHEN_BETTER[role]) ||
    cutShort.some((role) => row.verdict !== WHEN_WORSE[role]);
  const isTakenBack = isDoubted && row.base !== null && row.head !== null;
  return { ...row, verdict: isTakenBack ? 'inconclusive' : row.verdict, warnings: [...warnings, ...row.warnings] };
}

export function roundsOf(endpoint: Endpoint, pairs: ServicePair[], sides: Sides): Rounds[] {
  return metricsIn(endpoint, pairs).map((metric) => ({
    benchmark: endpoint.name,
    metric,
    columns: ROLES.flatMap((role) => {
      const values = valuesOf(pairs, role, metric);
      return values ? { title: `${endpoint.name} on ${sides[role]?.label} (${UNITS[metric]})`, values } : [];
    }),
  }));
}
