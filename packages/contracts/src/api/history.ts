import { z } from 'zod';
import { resultSchema } from '../report.js';
import { timeSchema } from './repositories.js';

const indexSchema = z
  .int()
  .describe("A commit's place on the branch, from 0. An import or a forced push can shift it.");

export const chartNameSchema = z
  .object({
    id: z.int().describe('That of any of its series.'),
    branch: z.string(),
    suite: z.string(),
    benchmark: z.string(),
    metric: z.string(),
    unit: z.string(),
    direction: resultSchema.shape.direction,
  })
  .meta({ id: 'ChartName' });
export type ChartName = z.infer<typeof chartNameSchema>;

export const chartListSchema = z.object({
  branches: z.array(z.string()).describe('All that have a history.'),
  branch: z.string().nullable().describe('The one that is listed.'),
  charts: z.array(chartNameSchema),
  count: z.int().describe('How many match, on all pages.'),
});

const pointSchema = z.object({
  index: indexSchema,
  commit: z.string().describe('A hash. In an imported history, it may be any label.'),
  title: z.string(),
  at: timeSchema.nullable(),
  value: z.number(),
});
export type Point = z.infer<typeof pointSchema>;

const spanSchema = z.object({
  from: indexSchema,
  to: indexSchema,
  low: z.number(),
  mean: z.number(),
  high: z.number(),
});
export type Span = z.infer<typeof spanSchema>;

const changePointSchema = z.object({
  index: indexSchema,
  commit: z.string(),
  title: z.string(),
  rangeStart: z
    .string()
    .nullable()
    .describe('Where no one commit is known to be the cause: it lies after this one, and no later than `commit`.'),
  kind: z.enum(['regression', 'improvement']),
  ratio: z.number().nullable(),
  isConfirmed: z.boolean().describe('By a fresh comparison. A change in imported points is only detected.'),
  issueUrl: z.string().nullable(),
});
export type ChangePoint = z.infer<typeof changePointSchema>;

const seriesSchema = z.object({
  id: z.int(),
  machine: z.string().describe('A target, such as `linux_arm64`.'),
  points: z.array(pointSchema).describe('Oldest first.'),
  spans: z.array(spanSchema).describe('They stand in for the points where a series has over 1,000 in the range.'),
  changes: z.array(changePointSchema),
  marks: z
    .array(z.object({ index: indexSchema, changed: z.array(z.enum(['cpu', 'image', 'benchmark', 'import'])) }))
    .describe("From each of these commits on, values can't be compared with earlier ones."),
});
export type Series = z.infer<typeof seriesSchema>;

export const chartSchema = chartNameSchema.extend({
  from: indexSchema,
  to: indexSchema,
  commitCount: z.int().describe('Of the whole branch.'),
  series: z.array(seriesSchema).describe('One for each target.'),
});
export type Chart = z.infer<typeof chartSchema>;

const regressionSchema = z.object({
  id: z.int(),
  branch: z.string(),
  baseCommit: z.string().describe('The last commit known to be without it.'),
  headCommit: z.string().describe('The first known to have it.'),
  title: z.string(),
  isNarrowed: z.boolean().describe('Whether `headCommit` is known to be the cause, and not only the end of a range.'),
  foundAt: timeSchema,
  pull: z.int().nullable(),
  issue: z.object({ number: z.int(), url: z.string() }).nullable(),
  changes: z
    .array(z.object({ chart: chartNameSchema, machine: z.string(), result: resultSchema }))
    .describe('The first 10 that have not recovered.'),
  changeCount: z.int(),
});
export type Regression = z.infer<typeof regressionSchema>;

export const regressionListSchema = z.object({
  regressions: z.array(regressionSchema).describe('The newest 50.'),
  count: z.int(),
});
