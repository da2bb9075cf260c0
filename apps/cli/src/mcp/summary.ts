// A report, cut down to what an agent needs to decide on its next edit.
import { type Failure, functionTimeSchema, type Report, type Result, verdictSchema } from '@perfbot/contracts';
import { z } from 'zod';

const MOST = { rows: 40, functions: 8, notes: 10, excerpt: 1500 };
/** Where rows must be left out, those of the last kinds go first. */
const ORDER = ['failed', 'worse', 'better', 'inconclusive', 'skipped', 'added', 'removed', 'same'];

const rowSchema = z.object({
  name: z.string(),
  metric: z.string(),
  unit: z.string(),
  verdict: verdictSchema,
  base: z.number().nullable(),
  head: z.number().nullable(),
  ratio: z.number().nullable().describe('Head over base.'),
  interval: z.array(z.number()).nullable().describe('Where the true ratio lies.'),
  outputsDiffer: z.literal(true).optional().describe('The sides returned different values, so one may be wrong.'),
  warnings: z.array(z.string()).optional(),
  failure: z.string().optional(),
  functions: z
    .array(functionTimeSchema)
    .optional()
    .describe('Those whose own time changed, in nanoseconds a call of the benchmark, the largest change first.'),
});

export const summarySchema = z.object({
  base: z.string().nullable(),
  head: z.string(),
  counts: z.partialRecord(verdictSchema, z.number()).describe('Of all rows, by verdict.'),
  rows: z.array(rowSchema).describe(`Failures and changes come first. There are ${MOST.rows} at most.`),
  failures: z.array(z.string()),
  warnings: z.array(z.string()),
});
type Summary = z.infer<typeof summarySchema>;

const rounded = (value: number | null): number | null => value && Number(value.toPrecision(4));

export function describeFailure({ sides, message, excerpt }: Failure): string {
  const where = sides.length > 0 ? `On ${sides.map(({ label }) => label).join(' and ')}: ` : '';
  return `${where}${message}\n${excerpt.slice(0, MOST.excerpt)}`.trimEnd();
}

export function summarise({ comparisons: [comparison], failures, warnings }: Report): Summary {
  const { base = null, head, results = [], profiles = [] } = comparison ?? {};
  function rowOf(result: Result): Summary['rows'][number] {
    const { name, metric, unit, verdict, failure } = result;
    const profile = metric === 'time' ? profiles.find((one) => one.name === name) : undefined;
    const notes = [...result.warnings, ...(profile?.profiler === null ? profile.notes : [])];
    const functions = profile?.functions.slice(0, MOST.functions);
    return {
      ...{ name, metric, unit, verdict, base: rounded(result.base), head: rounded(result.head) },
      ratio: rounded(result.ratio),
      interval: result.interval?.map((end) => rounded(end) ?? end) ?? null,
      ...(result.outputsDiffer && { outputsDiffer: true as const }),
      ...(notes.length > 0 && { warnings: notes.slice(0, MOST.notes) }),
      ...(failure && { failure: describeFailure(failure) }),
      ...(functions && {
        functions: functions.map((one) => ({
          ...one,
          ...{ base: rounded(one.base), head: rounded(one.head), difference: rounded(one.difference) },
        })),
      }),
    };
  }
  const rank = ({ verdict, outputsDiffer }: Result): number => (outputsDiffer ? 0 : ORDER.indexOf(verdict));
  const counts: Summary['counts'] = {};
  for (const { verdict } of results) counts[verdict] = (counts[verdict] ?? 0) + 1;
  return {
    base: base?.commit ?? null,
    head: head?.isWorkTree ? 'the work tree' : (head?.commit ?? ''),
    counts,
    rows: results
      .toSorted((a, b) => rank(a) - rank(b))
      .slice(0, MOST.rows)
      .map(rowOf),
    failures: failures.slice(0, MOST.notes).map(describeFailure),
    warnings: warnings.slice(0, MOST.notes),
  };
}
