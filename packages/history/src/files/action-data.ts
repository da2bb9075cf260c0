import { decode } from '@perfbot/formats/json-shape';
import { directionOf, excerpt, FormatError } from '@perfbot/formats/quantities';
import { z } from 'zod';
import { readCell } from './cells.js';
import type { Direction, FileReading } from './history-file.js';
import { type Quantity, quantityOf } from './quantity.js';
import { TABLE_LIMITS } from './read-table.js';
import { orderRows } from './row-order.js';
import { withoutSuffixes } from './suffixes.js';

const benchSchema = z.object({
  name: z.string(),
  value: z.union([z.number(), z.string(), z.null()], 'expected a number').optional(),
  unit: z.string().default(''),
});
const runSchema = z.object({
  commit: z.object({ id: z.string().min(1), message: z.string().nullish(), timestamp: z.string().nullish() }),
  date: z.number(),
  tool: z.string().default(''),
  benches: z.array(benchSchema),
});
const schema = z.object({ entries: z.record(z.string(), z.array(runSchema)) });

type Run = z.infer<typeof runSchema>;
type Bench = z.infer<typeof benchSchema>;

const STATED = new Map<string, Direction>([
  ['customSmallerIsBetter', 'smaller'],
  ['customBiggerIsBetter', 'bigger'],
]);
/** The action's own rule, for a unit that does not tell. */
const BIGGER_TOOLS = ['benchmarkjs', 'pytest'];

/** The document in github-action-benchmark's `data.js`. Where a commit was run again, the last run counts. */
export function readActionData(document: unknown): FileReading {
  const runs = Object.entries(decode(schema, document).entries)
    .flatMap(([suite, ofSuite]) => ofSuite.map((run) => ({ suite, ...run })))
    .sort((one, other) => one.date - other.date);
  const warnings = new Set<string>();
  const commits = inTheirOwnOrder([...new Map(runs.map((run) => [run.commit.id, factsOf(run)])).values()], warnings);
  const rows = new Map(commits.map(({ commit }, row) => [commit, row]));

  const series = new Map<string, FileReading['series'][number]>();
  const read = runs.map((run) => ({ run, results: resultsOf(run) }));
  const newestCounts = new Map(read.flatMap(({ results }) => results.map(({ namesakes, of }) => [namesakes, of])));
  for (const { run, results } of read) {
    for (const { name, metric, unit, direction, value, namesakes, place, of } of results) {
      // Only their places tell namesakes apart, and those hold only while their number stays the same.
      const suffix = of === newestCounts.get(namesakes) ? (place === 1 ? '' : ` #${place}`) : ` #${place} of ${of}`;
      const benchmark = name + suffix;
      if (value === null) {
        warnings.add(`${excerpt(benchmark)} has results with no usable value, which were left out.`);
        continue;
      }
      const key = [run.suite, benchmark, metric, unit].join('\0');
      const { values } = series.get(key) ?? { values: emptyColumn(commits.length, series.size) };
      values[rows.get(run.commit.id) ?? 0] = value;
      series.set(key, { suite: run.suite, benchmark, metric, unit, direction: direction ?? undefined, values });
    }
  }
  return { commits, series: [...series.values()], warnings: [...warnings] };
}

function factsOf({ commit, date }: Run): FileReading['commits'][number] {
  const title = commit.message?.split(/\r?\n/, 1)[0] ?? '';
  return { commit: commit.id, title, at: Date.parse(commit.timestamp ?? '') || date };
}

/** Past commits may have been measured later, and in any order. */
function inTheirOwnOrder(commits: FileReading['commits'], warnings: Set<string>): FileReading['commits'] {
  const times = commits.map(({ at }) => at);
  const columns = [
    { name: 'commit', cells: commits.map(() => ''), dates: null },
    { name: "the commits' dates", cells: commits.map(() => ''), dates: { times, order: times } },
  ];
  return orderRows(columns, (warning) => void warnings.add(warning)).flatMap((row) => commits[row] ?? []);
}

interface Result extends Quantity {
  name: string;
  /** One name with two units is a benchmark with two metrics. With the same unit, it is two benchmarks. */
  namesakes: string;
  place: number;
  of: number;
}

function resultsOf({ suite, tool, benches }: Run & { suite: string }): Result[] {
  const counts = new Map<string, number>();
  const results = (tool === 'go' ? goBenches(benches) : benches).map((bench) => {
    const { amount, unit } = amountOf(bench);
    const direction = directionOf(unit) ?? STATED.get(tool) ?? (BIGGER_TOOLS.includes(tool) ? 'bigger' : 'smaller');
    const quantity = quantityOf(amount, unit, direction);
    const namesakes = [suite, bench.name, quantity.metric].join('\0');
    const place = (counts.get(namesakes) ?? 0) + 1;
    counts.set(namesakes, place);
    return { name: bench.name, ...quantity, namesakes, place };
  });
  return results.map((result) => ({ ...result, of: counts.get(result.namesakes) ?? 1 }));
}

/** A value in text may have a suffix or a unit of its own. */
function amountOf({ name, value, unit: written }: Bench): { amount: number; unit: string } {
  const unit = written.trim();
  if (typeof value !== 'string') return { amount: value ?? Number.NaN, unit };
  const [cell] = withoutSuffixes([readCell(value) ?? null], name, unit);
  return { amount: cell?.point ?? Number.NaN, unit: cell?.unit || unit };
}

function emptyColumn(rows: number, columns: number): (number | null)[] {
  if (rows * columns < TABLE_LIMITS.cells) return new Array(rows).fill(null);
  throw new FormatError(
    `Its commits times its series come to over ${TABLE_LIMITS.cells.toLocaleString('en')}, the limit.`,
  );
}

/** The action leaves the rest of Go's line in the unit, and since 1.19 also repeats each metric as `Name - unit`. */
function goBenches(benches: Bench[]): Bench[] {
  const repeats = new Set(
    benches
      .filter(({ unit }) => unit.includes('\t'))
      .flatMap((bench) => split(bench).map(({ name, unit }) => `${name} - ${unit}`)),
  );
  return benches.filter(({ name }) => !repeats.has(name)).flatMap(split);

  function split({ name, value, unit }: Bench): Bench[] {
    const [first = '', ...rest] = unit.split('\t').map((part) => part.trim());
    const others = rest
      .map((part) => part.split(/\s+/))
      .map(([amount, own = '']) => ({ name, value: amount, unit: own }));
    return [{ name, value, unit: first }, ...others];
  }
}
