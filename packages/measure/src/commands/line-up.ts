// Sets two sides' ledgers beside each other, as the lines that become rows.
import type { Benchmark } from '@perfbot/config';
import { groupBy } from '@perfbot/formats';
import { StepError } from '@perfbot/harness';
import type { Result } from '@perfbot/results';
import { mean, sum } from '@perfbot/stats';
import type { Role } from '../timing/pair.js';
import { haveOneUnit, keyOf, type Ledger, type Series, type Subject, type Writing } from './ledger.js';
import { unpairedNamesakes } from './namesakes.js';
import { isExact, metricsOf } from './variants.js';

export type Ledgers = Partial<Record<Role, Ledger>>;

export interface Line extends Subject {
  unit: string;
  direction: Result['direction'];
  isExact: boolean;
  /** A difference up to this may come from the harness's way of counting. */
  grain: number;
  /** Null where the side doesn't have it. */
  base: number[] | null;
  head: number[] | null;
  errors: Partial<Record<Role, StepError>>;
  /** The side that has it and skipped it. */
  skippedOn?: Role;
  warnings: string[];
}

const ROLES = ['head', 'base'] as const;

export function lineUp(ledgers: Ledgers, benchmark: Benchmark): Line[] {
  const all = ROLES.flatMap((role) => ledgers[role] ?? []);
  const nameOf = namer(all);
  const subjects = new Map<string, Subject>(all.flatMap(({ series }) => [...series]));
  const measured = [...subjects.values()];
  const parts = new Set(measured.flatMap(({ part }) => [part, nameOf(part)]));
  for (const { part, metric } of all.flatMap(({ lacks }) => [...lacks.values()])) {
    const isShown = metric === null ? parts.has(part) : measured.some((one) => one.metric === metric);
    if (!isShown) subjects.set(keyOf({ part, metric }), { part, metric: metric ?? 'time' });
  }
  const metrics = metricsOf(benchmark);
  if (subjects.size === 0 && all.some(({ fatal }) => fatal))
    subjects.set('', { part: null, metric: [...metrics.keys()][0] ?? 'time' });

  const { base, head } = ledgers;
  const unpaired = new Map(
    base && head ? [...unconvertible(base, head, benchmark), ...unpairedNamesakes(base, head)] : [],
  );
  const lines = [...subjects.values()].map(({ part, metric }) => {
    const line = lineOf({ part, metric }, nameOf(part), ledgers, isExact(metrics.get(metric) ?? {}));
    const reason = unpaired.get(part);
    return reason ? { ...line, head: null, errors: { head: new StepError(reason), ...line.errors } } : line;
  });
  return [...totalsOf(lines, benchmark, ledgers), ...lines];
}

/** Parts are paired as they were printed. One is called by its short name where that is beyond doubt. */
function namer(ledgers: Ledger[]): (part: string | null) => string | null {
  const named = ledgers.flatMap(({ series }) => [...series.values()]);
  const failed = ledgers.flatMap(({ lacks }) => [...lacks.values()].filter(({ shortPart }) => shortPart));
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
function unconvertible(base: Ledger, head: Ledger, { format }: Benchmark): [string | null, string][] {
  if (!format) return [];
  const inBase = groupBy(base.series.values(), ({ part }) => part);
  return [...groupBy(head.series.values(), ({ part }) => part)].flatMap(([part, heads]) => {
    const [before, after] = [inBase.get(part)?.[0], heads[0]];
    const isApart = part !== null && !heads.some((series) => base.series.has(keyOf(series)));
    return before && after && isApart ? [[part, noConversion(before, after)]] : [];
  });
}

function noConversion(...values: Writing[]): string {
  const [one, other] = values.map(({ text, unit }) => (text ? `"${text}"` : unit || 'no unit'));
  return `It is ${one} at one time and ${other} at another, in units that don't convert.`;
}

function lineOf(subject: Subject, name: string | null, ledgers: Ledgers, isExact: boolean): Line {
  const [head, base] = ROLES.map((role) => ledgers[role]?.series.get(keyOf(subject)));
  const first = base ?? head;
  const { unit = 'ns', direction = 'smaller' } = first ?? {};
  const grain = (base?.grain ?? 0) + (head?.grain ?? 0);
  const { metric } = subject;
  const line: Line = {
    part: name,
    metric,
    unit,
    direction,
    isExact,
    grain,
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
    const ledger = ledgers[role];
    // Go names a benchmark that fails at once by its short name.
    const error =
      ledger &&
      (ledger.fatal ?? ledger.lackOf(subject) ?? ledger.lackOf(line) ?? flawOf(series, first, ledger, isExact));
    if (error) line.errors[role] = error;
    else line[role] = series?.[statistic] ?? null;
    if (!series && (ledger?.skips(subject.part) || ledger?.skips(name))) line.skippedOn = role;
  }
  return line;
}

function flawOf(
  series: Series | undefined,
  first: Series | undefined,
  { exit, rounds }: Ledger,
  isExact: boolean,
): StepError | null {
  // A harness that has exited with an error may have left out the benchmark that caused it.
  if (!series) return exit;
  if (series.misfit) return new StepError(noConversion(series, series.misfit));
  if (first && !haveOneUnit(first, series)) return new StepError(noConversion(first, series));
  if (isExact || series.values.length === rounds) return null;
  return exit ?? new StepError(`It is missing from ${rounds - series.values.length} of ${rounds} rounds.`);
}

/** For each metric that has only parts, their whole. A part that one side lacks stays out of it. */
function totalsOf(lines: Line[], { format, combine, name }: Benchmark, ledgers: Ledgers): Line[] {
  if (format && !(combine && name)) return [];
  const roles = ROLES.filter((role) => ledgers[role]);
  return [...new Set(lines.map(({ metric }) => metric))].flatMap((metric) => {
    const ofMetric = lines.filter((line) => line.metric === metric);
    const parts = ofMetric.filter((line) => roles.every((role) => line[role] || line.errors[role]));
    const [first] = parts;
    if (!first || ofMetric.some(({ part, unit }) => part === null || unit !== first.unit)) return [];
    // Steps run one after another, so their peaks don't add up.
    const whole =
      metric === 'memory' && !format ? (values: number[]) => Math.max(...values) : combine === 'mean' ? mean : sum;
    const errors = Object.assign({}, ...parts.map((line) => line.errors));
    const sideOf = (role: Role): number[] | null =>
      errors[role]
        ? null
        : (first[role]?.map((_, round) => whole(parts.map((line) => line[role]?.[round] ?? 0))) ?? null);
    const warnings = parts.length < ofMetric.length ? ['It leaves out the parts that only one side has.'] : [];
    return [{ ...first, part: null, base: sideOf('base'), head: sideOf('head'), errors, warnings }];
  });
}
