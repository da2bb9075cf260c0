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

export const keyOf = ({ part, metric }: Pick<Lack, 'part' | 'metric'>): string => `${part ?? ''}\0${metric ?? ''}`;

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
    const repeats = new Map<Series, number[]>();
    for (const { values, lacks, warnings, exit } of launches) {
      for (const value of values) {
        const series = this.#seriesOf(value);
        series.hasMixedUnits ||= value.unit !== series.unit;
        repeats.set(series, (repeats.get(series) ?? []).concat(value.value));
      }
      for (const lack of lacks) this.lacks.set(keyOf(lack), this.lacks.get(keyOf(lack)) ?? lack);
      for (const warning of warnings) this.warnings.add(warning);
      this.exit ??= exit;
    }
    for (const [series, values] of repeats) series.values.push(median(values));
    this.rounds++;
  }

  lackOf(subject: Subject): StepError | undefined {
    if (this.lacks.size === 0) return undefined;
    const keys = [subject, { ...subject, metric: null }, { ...subject, part: null }].map(keyOf);
    return keys.map((key) => this.lacks.get(key)).find(Boolean)?.error;
  }

  #seriesOf({ part, metric, unit, direction }: Value): Series {
    const key = keyOf({ part, metric });
    let series = this.series.get(key);
    if (!series) {
      series = { part, metric, unit, direction, values: [], hasMixedUnits: false };
      this.series.set(key, series);
    }
    return series;
  }
}
