// Sets two sides' samples beside each other, as the series that become rows.
import type { Benchmark } from '@perfbot/config';
import { type Result, type Role, StepError } from '@perfbot/contracts';
import { groupBy, mean, sum } from '@perfbot/stats';
import { unpairedByOrder } from './duplicate-names.js';
import { haveOneUnit, keyOf, type Notation, type Samples, type Series, type SeriesId } from './samples.js';
import { isExact, metricsOf } from './variants.js';

export type SamplesBySide = Partial<Record<Role, Samples>>;

export interface PairedSeries extends SeriesId {
  unit: string;
  direction: Result['direction'];
  isExact: boolean;
  /** A difference up to this may come from the harness's way of counting. */
  resolution: number;
  /** Null where the side doesn't have it. */
  base: number[] | null;
  head: number[] | null;
  errors: Partial<Record<Role, StepError>>;
  /** The side that has it and skipped it. */
  skippedOn?: Role;
  warnings: string[];
}

const ROLES = ['head', 'base'] as const;

export function pairSeries(bySide: SamplesBySide, benchmark: Benchmark): PairedSeries[] {
  const all = ROLES.flatMap((role) => bySide[role] ?? []);
  const nameOf = namer(all);
  const subjects = new Map<string, SeriesId>(all.flatMap(({ series }) => [...series]));
  const measured = [...subjects.values()];
  const parts = new Set(measured.flatMap(({ part }) => [part, nameOf(part)]));
  for (const { part, metric } of all.flatMap(({ missing }) => [...missing.values()])) {
    const isShown = metric === null ? parts.has(part) : measured.some((one) => one.metric === metric);
    if (!isShown) subjects.set(keyOf({ part, metric }), { part, metric: metric ?? 'time' });
  }
  const metrics = metricsOf(benchmark);
  if (subjects.size === 0 && all.some(({ fatal }) => fatal))
    subjects.set('', { part: null, metric: [...metrics.keys()][0] ?? 'time' });

  const { base, head } = bySide;
  const unpaired = new Map(
    base && head ? [...unconvertible(base, head, benchmark), ...unpairedByOrder(base, head)] : [],
  );
  const allPaired = [...subjects.values()].map(({ part, metric }) => {
    const paired = pairOne({ part, metric }, nameOf(part), bySide, isExact(metrics.get(metric) ?? {}));
    const reason = unpaired.get(part);
    return reason ? { ...paired, head: null, errors: { head: new StepError(reason), ...paired.errors } } : paired;
  });
  return [...totalsOf(allPaired, benchmark, bySide), ...allPaired];
}

/** Parts are paired as they were printed. One is called by its short name where that is beyond doubt. */
function namer(bySide: Samples[]): (part: string | null) => string | null {
  const named = bySide.flatMap(({ series }) => [...series.values()]);
  const failed = bySide.flatMap(({ missing }) => [...missing.values()].filter(({ shortPart }) => shortPart));
  const byPart = groupBy([...named, ...failed], ({ part }) => part);
  const byShortPart = groupBy([...named, ...failed], ({ part, shortPart }) => shortPart ?? part);
  return (part) => {
    const own = byPart.get(part) ?? [];
    const short = own[0]?.shortPart;
    const isSure =
      own.every(({ shortPart }) => shortPart === short) && byShortPart.get(short ?? null)?.length === own.length;
    return short && isSure ? short : part;
  };
}

/** Benchmarks that both sides have, but with no metric in common: where a unit names the metric, it has changed. */
function unconvertible(base: Samples, head: Samples, { format }: Benchmark): [string | null, string][] {
  if (!format) return [];
  const inBase = groupBy(base.series.values(), ({ part }) => part);
  return [...groupBy(head.series.values(), ({ part }) => part)].flatMap(([part, heads]) => {
    const [before, after] = [inBase.get(part)?.[0], heads[0]];
    const isApart = part !== null && !heads.some((series) => base.series.has(keyOf(series)));
    return before && after && isApart ? [[part, noConversion(before, after)]] : [];
  });
}

function noConversion(...values: Notation[]): string {
  const [one, other] = values.map(({ text, unit }) => (text ? `"${text}"` : unit || 'no unit'));
  return `It is ${one} at one time and ${other} at another, in units that don't convert.`;
}

function pairOne(subject: SeriesId, name: string | null, bySide: SamplesBySide, isExact: boolean): PairedSeries {
  const [head, base] = ROLES.map((role) => bySide[role]?.series.get(keyOf(subject)));
  const first = base ?? head;
  const { unit = 'ns', direction = 'smaller' } = first ?? {};
  const resolution = (base?.resolution ?? 0) + (head?.resolution ?? 0);
  const { metric } = subject;
  const paired: PairedSeries = {
    part: name,
    metric,
    unit,
    direction,
    isExact,
    resolution,
    base: null,
    head: null,
    errors: {},
    warnings: [],
  };
  const statistic = base?.isMean || head?.isMean ? 'means' : 'values';
  for (const [role, series] of [
    ['base', base],
    ['head', head],
  ] as const) {
    const samples = bySide[role];
    // Go names a benchmark that fails at once by its short name.
    const error =
      samples &&
      (samples.fatal ??
        samples.errorOf(subject) ??
        samples.errorOf(paired) ??
        errorOfSeries(series, first, samples, isExact));
    if (error) paired.errors[role] = error;
    else paired[role] = series?.[statistic] ?? null;
    if (!series && (samples?.skips(subject.part) || samples?.skips(name))) paired.skippedOn = role;
  }
  return paired;
}

function errorOfSeries(
  series: Series | undefined,
  first: Series | undefined,
  { exit, rounds }: Samples,
  isExact: boolean,
): StepError | null {
  // A harness that has exited with an error may have left out the benchmark that caused it.
  if (!series) return exit;
  if (series.otherUnit) return new StepError(noConversion(series, series.otherUnit));
  if (first && !haveOneUnit(first, series)) return new StepError(noConversion(first, series));
  if (isExact || series.values.length === rounds) return null;
  return exit ?? new StepError(`It is missing from ${rounds - series.values.length} of ${rounds} rounds.`);
}

/** For each metric that has only parts, their whole. A part that one side lacks stays out of it. */
function totalsOf(
  allPaired: PairedSeries[],
  { format, combine, name }: Benchmark,
  bySide: SamplesBySide,
): PairedSeries[] {
  if (format && !(combine && name)) return [];
  const roles = ROLES.filter((role) => bySide[role]);
  return [...new Set(allPaired.map(({ metric }) => metric))].flatMap((metric) => {
    const ofMetric = allPaired.filter((paired) => paired.metric === metric);
    const parts = ofMetric.filter((paired) => roles.every((role) => paired[role] || paired.errors[role]));
    const [first] = parts;
    if (!first || ofMetric.some(({ part, unit }) => part === null || unit !== first.unit)) return [];
    // Steps run one after another, so their peaks don't add up.
    const whole =
      metric === 'memory' && !format ? (values: number[]) => Math.max(...values) : combine === 'mean' ? mean : sum;
    const errors = Object.assign({}, ...parts.map((paired) => paired.errors));
    const sideOf = (role: Role): number[] | null =>
      errors[role]
        ? null
        : (first[role]?.map((_, round) => whole(parts.map((paired) => paired[role]?.[round] ?? 0))) ?? null);
    const warnings = parts.length < ofMetric.length ? ['It leaves out the parts that only one side has.'] : [];
    return [{ ...first, part: null, base: sideOf('base'), head: sideOf('head'), errors, warnings }];
  });
}
