import type { Result, Verdict } from '@perfbot/contracts';

interface Metric {
  label: string;
  worse: string;
  better: string;
}

const COLLECTIONS = { worse: 'more collections', better: 'fewer collections' };

const METRICS = new Map<string, Metric>([
  ['time', { label: 'time', worse: 'slower', better: 'faster' }],
  ['cpu', { label: 'CPU time', worse: 'more CPU time', better: 'less CPU time' }],
  ['p99', { label: '99th percentile', worse: 'slower at p99', better: 'faster at p99' }],
  ['memory', { label: 'memory', worse: 'more memory', better: 'less memory' }],
  ['size', { label: 'size', worse: 'larger', better: 'smaller' }],
  ['allocated', { label: 'allocated', worse: 'more memory', better: 'less memory' }],
  ['allocations', { label: 'allocations', worse: 'more allocations', better: 'fewer allocations' }],
  ['gen0', { label: 'gen 0', ...COLLECTIONS }],
  ['gen1', { label: 'gen 1', ...COLLECTIONS }],
  ['gen2', { label: 'gen 2', ...COLLECTIONS }],
]);

export function isChange(verdict: Verdict): verdict is 'worse' | 'better' {
  return verdict === 'worse' || verdict === 'better';
}

/** Null for a metric that has no words of its own. */
export function metricLabel(metric: string): string | null {
  return METRICS.get(metric)?.label ?? null;
}

export function verdictWords({ metric, unit, direction, verdict }: Result): string {
  if (!isChange(verdict) || direction === 'bigger') return verdict;
  return METRICS.get(METRICS.has(metric) || unit !== 'ns' ? metric : 'time')?.[verdict] ?? verdict;
}

/** What a row's verdict column says. */
export function rowWords(result: Result): string {
  return result.outputsDiffer ? `${verdictWords(result)}, but outputs differ` : verdictWords(result);
}

/** The verdict whose colour a row takes. A gain with another output may be a bug, and gets no praise. */
export function toneOf({ verdict, outputsDiffer }: Result): Verdict {
  return outputsDiffer && (verdict === 'better' || verdict === 'same') ? 'inconclusive' : verdict;
}
