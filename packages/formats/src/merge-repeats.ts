import { groupBy, median } from '@perfbot/stats';
import { inCommonUnit, scaled } from './common-unit.js';
import { type Notation, notationOf, readNumber } from './decimal-notation.js';
import type { Amount, Entry, Measure } from './format.js';
import { excerpt, refuseLostBytes } from './format-error.js';
import type { Naming, Reading, Row } from './reading.js';
import { uniqueNames } from './unique-names.js';
import { inNanoseconds } from './units.js';

type Merged = Omit<Reading, 'format'>;
type Figure = Omit<Row, keyof Naming>;

/** One row for each benchmark and metric. A benchmark that failed in any repeat has none. */
export function mergeRepeats(entries: Entry[]): Merged {
  const amounts = entries.flatMap((entry) => ('measures' in entry ? entry.measures.map(({ amount }) => amount) : []));
  const texts = amounts.filter((amount) => typeof amount === 'string');
  const notation = notationOf(texts);

  const benchmarks = [...groupBy(entries, (entry) => entry.identity ?? entry).values()];
  const names = uniqueNames(benchmarks.map(([first]) => first.name));
  const total: Merged = { results: [], failed: [], skipped: [], warnings: [] };
  for (const [index, repeats] of benchmarks.entries()) {
    const { shortName, sharedName } = repeats[0];
    const naming = names[index] ?? { name: '' };
    if (naming.sharedName) total.warnings.push(`Another benchmark has the same name, so one is ${naming.name}.`);
    else Object.assign(naming, shortName && { shortName }, sharedName && { sharedName });
    addBenchmark(total, naming, repeats, notation);
  }
  return total;
}

function addBenchmark(total: Merged, naming: Naming, repeats: Entry[], notation: Notation): void {
  const { name } = naming;
  const figures: Figure[] = [];
  const unusable = new Set<string>();
  for (const entry of repeats) {
    if ('skip' in entry) continue;
    if ('failure' in entry) return void total.failed.push({ ...naming, reason: entry.failure });
    const place = entry.line === undefined ? name : `Line ${entry.line}`;
    const metrics = uniqueNames(entry.measures.map(({ metric }) => metric));
    for (const [index, measure] of entry.measures.entries()) {
      const figure = figureOf(measure, notation, place);
      if (Number.isFinite(figure.value) && !(figure.unit === 'ns' && figure.value < 0)) {
        figures.push({ ...figure, metric: metrics[index]?.name ?? figure.metric });
      } else if (index === 0) {
        return void total.failed.push({ ...naming, reason: `It has ${lackOf(measure)}.` });
      } else {
        unusable.add(`${name} has ${lackOf(measure)}.`);
      }
    }
  }
  for (const warning of unusable) total.warnings.push(warning);
  const metrics = groupBy(figures, ({ metric, unit }) => `${metric}\0${inCommonUnit(1, unit).unit}`);
  for (const [first, ...others] of metrics.values()) total.results.push({ ...naming, ...medianOf(first, others) });
  const skipped = repeats.find((entry) => 'skip' in entry);
  if (skipped && metrics.size === 0) total.skipped.push({ ...naming, reason: skipped.skip });
}

/** In the unit of the first repeat. */
function medianOf(first: Figure, others: Figure[]): Figure {
  const inFirstUnit = ({ value, unit }: Figure): number =>
    unit === first.unit ? value : inCommonUnit(value, unit).value / inCommonUnit(1, first.unit).value;
  return { ...first, value: median([first, ...others].map(inFirstUnit)) };
}

function figureOf(measure: Measure, notation: Notation, place: string): Figure {
  const { metric, amount, mean, isMean, grain, factor = 1, groupsThousands = false, unit, direction } = measure;
  refuseLostBytes(`${amount} ${unit}`);
  const quantityOf = (written: Amount): Omit<Figure, 'metric'> => {
    const number =
      typeof written === 'string' ? readNumber(written, notation, groupsThousands, place) : (written ?? Number.NaN);
    return inNanoseconds({ value: scaled(number, factor), unit, direction });
  };
  const figure: Figure = { metric, ...quantityOf(amount), ...(grain ? { grain } : {}) };
  const average = quantityOf(mean).value;
  return Number.isFinite(average) ? { ...figure, mean: average, ...(isMean ? { isMean } : {}) } : figure;
}

function lackOf({ metric, amount, unit }: Measure): string {
  const found = amount === null || amount === undefined ? '' : ` (${excerpt(`${amount} ${unit}`)})`;
  return `no usable value for ${metric}${found}`;
}
