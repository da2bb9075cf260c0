import { median } from '@perfbot/stats';
import type { Entry, Measure } from './format.js';
import { excerpt } from './format-error.js';
import { type Notation, notationOf, readNumber } from './notation.js';
import type { Reading, Row } from './reading.js';
import { inNanoseconds, scaled } from './units.js';

type Tally = Omit<Reading, 'format'>;
type Series = Omit<Row, 'name' | 'value'> & { values: number[] };

/** One row for each benchmark and metric. A benchmark that failed in any repeat has none. */
export function tally(entries: Entry[]): Tally {
  const amounts = entries.flatMap((entry) => ('measures' in entry ? entry.measures.map(({ amount }) => amount) : []));
  const texts = amounts.filter((amount) => typeof amount === 'string');
  const notation = notationOf(texts);

  const benchmarks = new Map<string | Entry, { name: string; repeats: Entry[] }>();
  for (const entry of entries) {
    const key = entry.identity ?? entry;
    const benchmark = benchmarks.get(key) ?? { name: entry.name, repeats: [] };
    benchmark.repeats.push(entry);
    benchmarks.set(key, benchmark);
  }

  const total: Tally = { results: [], failed: [], skipped: [], warnings: [] };
  const unique = numberer(new Set(entries.map(({ name }) => name)));
  for (const { name, repeats } of benchmarks.values()) {
    const uniqueName = unique(name);
    if (uniqueName !== name) total.warnings.push(`Another benchmark has the same name, so one is ${uniqueName}.`);
    addBenchmark(total, uniqueName, repeats, notation);
  }
  return total;
}

/** Gives a name back as it is the first time, and then with #2, #3 and so on. */
function numberer(taken: Set<string>): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && taken.has(`${name} #${count}`)) count++;
    counts.set(name, count);
    return count === 1 ? name : `${name} #${count}`;
  };
}

function addBenchmark(total: Tally, name: string, repeats: Entry[], notation: Notation): void {
  const metrics = new Map<string, Series>();
  const unusable = new Set<string>();
  for (const entry of repeats) {
    if ('skip' in entry) continue;
    if ('failure' in entry) return void total.failed.push({ name, reason: entry.failure });
    const place = entry.line === undefined ? name : `Line ${entry.line}`;
    const unique = numberer(new Set(entry.measures.map(({ metric }) => metric)));
    for (const [index, measure] of entry.measures.entries()) {
      const { value, unit, direction } = quantityOf(measure, notation, place);
      const metric = unique(measure.metric);
      if (Number.isFinite(value) && !(unit === 'ns' && value < 0)) {
        const series = metrics.get(`${metric}\0${unit}`) ?? { metric, unit, direction, values: [] };
        series.values.push(value);
        metrics.set(`${metric}\0${unit}`, series);
      } else if (index === 0) {
        return void total.failed.push({ name, reason: `It has ${lackOf(measure)}.` });
      } else {
        unusable.add(`${name} has ${lackOf(measure)}.`);
      }
    }
  }
  for (const warning of unusable) total.warnings.push(warning);
  for (const { metric, unit, direction, values } of metrics.values()) {
    total.results.push({ name, metric, unit, value: median(values), direction });
  }
  const skipped = repeats.find((entry) => 'skip' in entry);
  if (skipped && metrics.size === 0) total.skipped.push({ name, reason: skipped.skip });
}

function quantityOf(measure: Measure, notation: Notation, place: string): Omit<Row, 'name' | 'metric'> {
  const { amount, factor = 1, groupsThousands = false, unit, direction } = measure;
  const number =
    typeof amount === 'string' ? readNumber(amount, notation, groupsThousands, place) : (amount ?? Number.NaN);
  return inNanoseconds({ value: scaled(number, factor), unit, direction });
}

function lackOf({ metric, amount, unit }: Measure): string {
  const found = amount === null || amount === undefined ? '' : ` (${excerpt(`${amount} ${unit}`)})`;
  return `no usable value for ${metric}${found}`;
}
