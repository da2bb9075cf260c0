// Sets two sides' ledgers beside each other, as the lines that become rows.
import type { Benchmark } from '@perfbot/config';
import { StepError } from '@perfbot/harness';
import type { Result } from '@perfbot/results';
import { mean, sum } from '@perfbot/stats';
import type { Role } from '../timing/pair.js';
import { keyOf, type Ledger, type Series, type Subject } from './ledger.js';
import { isExact, metricsOf } from './variants.js';

export type Ledgers = Partial<Record<Role, Ledger>>;

export interface Line extends Subject {
  unit: string;
  direction: Result['direction'];
  isExact: boolean;
  /** Null where the side doesn't have it. */
  base: number[] | null;
  head: number[] | null;
  errors: Partial<Record<Role, StepError>>;
  warnings: string[];
}

const ROLES = ['head', 'base'] as const;

export function lineUp(ledgers: Ledgers, benchmark: Benchmark): Line[] {
  const all = ROLES.flatMap((role) => ledgers[role] ?? []);
  const subjects = new Map<string, Subject>(all.flatMap(({ series }) => [...series]));
  const measured = [...subjects.values()];
  for (const { part, metric } of all.flatMap(({ lacks }) => [...lacks.values()])) {
    const isShown = measured.some((one) => (metric === null ? one.part === part : one.metric === metric));
    if (!isShown) subjects.set(keyOf({ part, metric }), { part, metric: metric ?? 'time' });
  }
  const metrics = metricsOf(benchmark);
  if (subjects.size === 0 && all.some(({ fatal }) => fatal))
    subjects.set('', { part: null, metric: [...metrics.keys()][0] ?? 'time' });

  const lines = [...subjects.values()].map((subject) =>
    lineOf(subject, ledgers, isExact(metrics.get(subject.metric) ?? {})),
  );
  return [...totalsOf(lines, benchmark, ledgers), ...lines];
}

function lineOf({ part, metric }: Subject, ledgers: Ledgers, isExact: boolean): Line {
  const key = keyOf({ part, metric });
  const [head, base] = ROLES.map((role) => ledgers[role]?.series.get(key));
  const { unit = 'ns', direction = 'smaller' } = head ?? base ?? {};
  const line: Line = { part, metric, unit, direction, isExact, base: null, head: null, errors: {}, warnings: [] };
  for (const [role, series] of [
    ['base', base],
    ['head', head],
  ] as const) {
    const ledger = ledgers[role];
    const error = ledger && (ledger.fatal ?? ledger.lackOf(line) ?? flawOf(series, ledger, line));
    if (error) line.errors[role] = error;
    else line[role] = series?.values ?? null;
  }
  return line;
}

function flawOf(series: Series | undefined, { exit, rounds }: Ledger, { unit, isExact }: Line): StepError | null {
  // A harness that has exited with an error may have left out the benchmark that caused it.
  if (!series) return exit;
  if (series.hasMixedUnits || series.unit !== unit)
    return new StepError(
      `It is in ${unit || 'no unit'} at one time and in another unit at another, which don't convert.`,
    );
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
