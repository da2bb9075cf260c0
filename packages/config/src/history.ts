import { z } from 'zod';
import { count, flag, keys, list, listOf, matching, percentage } from './values.js';

export const DEFAULT_HISTORY_THRESHOLD = 0.02;

const audience = {
  labels: listOf(matching(/^[^\n,]{1,50}$/, 'a label of up to 50 characters, with no comma'), 'a label, or a list')
    .describe("The issue's labels.")
    .optional(),
  mention: listOf(
    matching(/^@?[A-Za-z\d][\w.-]{0,39}(\/[\w.-]{1,100})?$/, 'a login, or org/team').transform((name) =>
      name.replace(/^@/, ''),
    ),
    'a login, or a list',
  )
    .describe('People and teams to tag.')
    .optional(),
};

const areaSchema = keys({
  benchmarks: list.describe("Globs of benchmarks' names.").optional(),
  suites: list.describe("Globs of suites' names.").optional(),
  ...audience,
}).refine(({ benchmarks, suites }) => benchmarks ?? suites, 'needs benchmarks or suites, to say what it covers');

const issuesSchema = keys({
  improvements: flag.describe('File improvements too.').default(false),
  'per-day': count(1, 100).describe('The most issues in 24 hours. The default is 5, and the rest wait.').default(5),
  images: flag
    .describe('Show charts as images. By default only a public repository has them, on a server with a public address.')
    .optional(),
  ...audience,
  architectures: keys({ x64: keys(audience).optional(), arm64: keys(audience).optional() })
    .describe('Further `labels` and `mention`, under `x64` or `arm64`, for a change on that architecture.')
    .optional(),
  areas: listOf(areaSchema, 'an area, or a list of them')
    .describe('A list of further `labels` and `mention`, each for a change in certain benchmarks or suites.')
    .optional(),
});
export type IssueSettings = z.infer<typeof issuesSchema>;

export const historySchema = keys({
  threshold: percentage
    .describe(
      "The least change that is looked into. The default is 2%. A metric's own threshold counts where it is larger.",
    )
    .optional(),
  issues: z
    .union([issuesSchema, z.boolean()], 'expected true, or keys such as labels')
    .transform((value): IssueSettings | undefined =>
      value === false ? undefined : value === true ? issuesSchema.parse({}) : value,
    )
    .describe(
      "With `true`, or any of its keys, each confirmed regression gets an issue. Otherwise it appears only on the repository's page.",
    )
    .optional(),
});
