import type { Comparison, Distribution, Outcome, Result, Rounds, Sample, Spread } from '@perfbot/contracts';
import { groupBy, overheadFor, sum } from '@perfbot/stats';

const MAX_QUANTILES = 200;

/** What lies behind each result, small enough to draw: for each comparison, in the order of its results. */
export function distributionsOf({ report, samples, rounds }: Outcome): (Distribution | null)[][] {
  const slices = groupBy(samples, ({ comparison, benchmark }) => `${comparison} ${benchmark}`);
  const columns = groupBy(
    rounds.flatMap((table) => table.columns.map((column) => ({ ...column, table }))),
    ({ table, title }) => `${table.metric}\0${title}`,
  );
  return report.comparisons.map((comparison, position) =>
    comparison.results.map((result) => {
      const timed = result.metric === 'time' ? slices.get(`${position} ${result.name}`) : undefined;
      const found = timed ? ofSlices(timed) : ofRounds(columns, comparison, result);
      return found.base || found.head ? found : null;
    }),
  );
}

/** As the verdict has them: the cost of an operation, less the harness's own. */
function ofSlices(samples: Sample[]): Distribution {
  const perOperation = ({ costNs, operations }: Sample): number => costNs / operations;
  const pairs = [...groupBy(samples, ({ pair }) => pair).values()];
  const spreadOf = (role: Sample['side']): Spread | null => {
    const launches = pairs.flatMap((pair) => {
      const measured = pair.filter(({ side, phase }) => side === role && phase === 'measure');
      if (measured.length === 0) return [];
      const empty = pair.filter(({ phase }) => phase === 'empty');
      const overhead = overheadFor(
        empty.filter(({ side }) => side === role),
        empty,
      );
      const whole = sum(measured.map(({ costNs }) => costNs)) / sum(measured.map(({ operations }) => operations));
      const net = (ns: number): number => rounded(Math.max(0, ns - overhead));
      return [{ whole: net(whole), slices: measured.map((slice) => net(perOperation(slice))) }];
    });
    if (launches.length === 0) return null;
    return {
      launches: launches.map(({ whole }) => whole),
      slices: quantiles(launches.flatMap(({ slices }) => slices)),
    };
  };
  return { base: spreadOf('base'), head: spreadOf('head') };
}

type Columns = Map<string, { values: number[]; table: Rounds }[]>;

/** Each comparison measures the base anew, so its column is the one beside the head's. */
function ofRounds(columns: Columns, { base, head }: Comparison, { name, metric, unit }: Result): Distribution {
  const titled = (label: string): NonNullable<ReturnType<Columns['get']>> =>
    columns.get(`${metric}\0${name} on ${label}${unit ? ` (${unit})` : ''}`) ?? [];
  const ofHead = titled(head.label).at(-1);
  const ofBase = base && titled(base.label).find((one) => one !== ofHead && (!ofHead || one.table === ofHead.table));
  const spreadOf = (column?: { values: number[] } | null): Spread | null =>
    column?.values.length ? { launches: column.values, slices: [] } : null;
  return { base: spreadOf(ofBase), head: spreadOf(ofHead) };
}

function quantiles(values: number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  if (sorted.length <= MAX_QUANTILES) return sorted;
  const step = (sorted.length - 1) / (MAX_QUANTILES - 1);
  return Array.from({ length: MAX_QUANTILES }, (_, index) => sorted[Math.round(index * step)] ?? 0);
}

const rounded = (value: number): number => Number(value.toPrecision(6));
