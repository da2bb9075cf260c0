import type { StepError } from '@perfbot/harness';
import type { Result } from '@perfbot/results';
import { median } from '@perfbot/stats';

/** What a number is of. A null part is the whole. */
export interface Subject {
  part: string | null;
  metric: string;
}

export interface Value extends Subject {
  unit: string;
  direction: Result['direction'];
  value: number;
}

/** A number that should be there and is not. A null metric stands for all of the part's. */
export interface Lack {
  part: string | null;
  metric: string | null;
  error: StepError;
}

/** What one launch yielded. */
export interface Yield {
  values: Value[];
  lacks: Lack[];
  warnings: string[];
  /** A harness that exits with an error may still have results for its other benchmarks. */
  exit: StepError | null;
}

export type Series = Omit<Value, 'value'> & { values: number[]; hasMixedUnits: boolean };

export const keyOf = ({ part, metric }: Pick<Lack, 'part' | 'metric'>): string => JSON.stringify([part, metric]);

/** All that one variant has yielded on one side, round by round. */
export class Ledger {
  readonly series = new Map<string, Series>();
  readonly lacks = new Map<string, Lack>();
  readonly warnings = new Set<string>();
  rounds = 0;
  exit: StepError | null = null;
  /** It is not launched again after this. */
  fatal: StepError | null = null;

  /** A round of several launches counts with their median. */
  addRound(launches: Yield[]): void {
    const repeats = new Map<string, Value[]>();
    for (const { values, lacks, warnings, exit } of launches) {
      for (const value of values) repeats.set(keyOf(value), [...(repeats.get(keyOf(value)) ?? []), value]);
      for (const lack of lacks) this.lacks.set(keyOf(lack), this.lacks.get(keyOf(lack)) ?? lack);
      for (const warning of warnings) this.warnings.add(warning);
      this.exit ??= exit;
    }
    for (const [key, values] of repeats) {
      const { value: _, ...subject } = values[0] as Value;
      const series = this.series.get(key) ?? { ...subject, values: [], hasMixedUnits: false };
      series.values.push(median(values.map(({ value }) => value)));
      series.hasMixedUnits ||= values.some(({ unit }) => unit !== series.unit);
      this.series.set(key, series);
    }
    this.rounds++;
  }

  lackOf(subject: Subject): StepError | undefined {
    const keys = [subject, { ...subject, metric: null }, { ...subject, part: null }].map(keyOf);
    return keys.map((key) => this.lacks.get(key)).find(Boolean)?.error;
  }
}
