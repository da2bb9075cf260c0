import { decode } from '@perfbot/formats/json-shape';
import { directionOf, excerpt, FormatError } from '@perfbot/formats/quantities';
import { z } from 'zod';
import { readCell } from './cells.js';
import type { Direction, FileReading } from './history-file.js';
import { quantityOf } from './quantity.js';
import { TABLE_LIMITS } from './read-table.js';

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
  const commits = [...new Map(runs.map((run) => [run.commit.id, factsOf(run)])).values()];
  const rows = new Map(commits.map(({ commit }, row) => [commit, row]));

  const series = new Map<string, FileReading['series'][number]>();
  const warnings = new Set<string>();
  for (const run of runs) {
    const counts = new Map<string, number>();
    for (const { name, value: amount, unit: ownUnit } of run.tool === 'go' ? goBenches(run.benches) : run.benches) {
      const stated =
        STATED.get(run.tool) ?? directionOf(ownUnit) ?? (BIGGER_TOOLS.includes(run.tool) ? 'bigger' : 'smaller');
      const { metric, unit, direction, value } = quantityOf(numberOf(amount), ownUnit.trim(), stated);
      // One name with two units is a benchmark with two metrics. With the same unit, it is two benchmarks.
      const count = (counts.get(`${name}\0${metric}`) ?? 0) + 1;
      counts.set(`${name}\0${metric}`, count);
      const benchmark = count === 1 ? name : `${name} #${count}`;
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

function numberOf(amount: Bench['value']): number {
  return (typeof amount === 'string' ? readCell(amount)?.point : amount) ?? Number.NaN;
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
