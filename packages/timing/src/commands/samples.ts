import type { Result, StepError } from '@perfbot/contracts';
import type { Row } from '@perfbot/formats';
import { median } from '@perfbot/stats';

/** What a number is of. A null part is the whole. */
export interface SeriesId {
  part: string | null;
  metric: string;
}

/** What else a harness's benchmark goes by. */
export interface OtherNames {
  /** What to call it, where both sides agree. */
  shortPart?: string;
  /** The name that it has in common with others. */
  sharedPart?: string;
}

/** How a number was printed. */
export interface Notation {
  unit: string;
  /** A word after it that is not understood. */
  suffix?: string;
  /** To quote it by. */
  text?: string;
}

export interface Value extends SeriesId, OtherNames, Notation, Pick<Row, 'mean' | 'isMean'> {
  resolution?: number;
  direction: Result['direction'];
  value: number;
}

/** A number that should be there and is not. A null metric stands for all of the part's. */
export interface MissingValue extends OtherNames {
  part: string | null;
  metric: string | null;
  error: StepError;
}

/** What one launch yielded. */
export interface LaunchResult {
  values: Value[];
  missing: MissingValue[];
  /** The parts that a harness has skipped. */
  skipped?: string[];
  warnings: string[];
  /** A harness that exits with an error may still have results for its other benchmarks. */
  exit: StepError | null;
}

export interface Series extends Omit<Value, 'value' | 'mean'> {
  values: number[];
  /** The rounds' means, where the harness gives them. `isMean` is set when some round has no median. */
  means: number[];
  /** A value whose unit does not convert to that of the first. */
  otherUnit: Notation | null;
}

/** 1 class and 2 classes are in one unit. */
export function haveOneUnit(one: Notation, other: Notation): boolean {
  const kindOf = ({ unit, suffix = '' }: Notation): string => `${unit} ${suffix}`.replace(/(?<=\w{3})[es]+\b/g, '');
  return kindOf(one) === kindOf(other);
}

export const keyOf = ({ part, metric }: Pick<MissingValue, 'part' | 'metric'>): string =>
  `${part ?? ''}\0${metric ?? ''}`;

/** All that one variant has yielded on one side, round by round. */
export class Samples {
  readonly series = new Map<string, Series>();
  readonly missing = new Map<string, MissingValue>();
  readonly skipped = new Set<string>();
  readonly warnings = new Set<string>();
  rounds = 0;
  exit: StepError | null = null;
  /** It is not launched again after this. */
  fatal: StepError | null = null;

  /** A round of several launches counts with their median. */
  addRound(launches: LaunchResult[]): void {
    const repeats = new Map<Series, Value[]>();
    for (const { values, missing, skipped = [], warnings, exit } of launches) {
      for (const value of values) {
        const series = this.#seriesOf(value);
        if (!haveOneUnit(value, series)) series.otherUnit ??= value;
        series.isMean ||= value.isMean;
        series.resolution = Math.max(series.resolution ?? 0, value.resolution ?? 0);
        repeats.set(series, (repeats.get(series) ?? []).concat(value));
      }
      for (const one of missing) this.missing.set(keyOf(one), this.missing.get(keyOf(one)) ?? one);
      for (const part of skipped) this.skipped.add(part);
      for (const warning of warnings) this.warnings.add(warning);
      this.exit ??= exit;
    }
    for (const [series, values] of repeats) {
      series.values.push(median(values.map(({ value }) => value)));
      series.means.push(median(values.map(({ value, mean }) => mean ?? value)));
    }
    this.rounds++;
  }

  /** A group that is skipped takes its members with it. */
  skips(part: string | null): boolean {
    return [...this.skipped].some(
      (one) => part === one || part?.startsWith(`${one}/`) || part?.startsWith(`${one} > `),
    );
  }

  errorOf(subject: SeriesId): StepError | undefined {
    if (this.missing.size === 0) return undefined;
    const keys = [subject, { ...subject, metric: null }, { ...subject, part: null }].map(keyOf);
    return keys.map((key) => this.missing.get(key)).find(Boolean)?.error;
  }

  #seriesOf({ value, mean, ...first }: Value): Series {
    const key = keyOf(first);
    let series = this.series.get(key);
    if (!series) {
      series = { ...first, values: [], means: [], otherUnit: null };
      this.series.set(key, series);
    }
    return series;
  }
}
