import { z } from 'zod';
import { distributionSchema } from '../distribution.js';
import { reportSchema } from '../report.js';
import { chartListSchema, chartSchema, regressionListSchema } from './history.js';
import type { Operation } from './paths.js';
import { queueSchema } from './queue.js';
import { repositoryListSchema } from './repositories.js';
import { fileListSchema, logWindowSchema, runListSchema, runSchema } from './runs.js';

export interface Endpoint {
  summary: string;
  /** The parts of the path, and the query. */
  input: z.ZodObject;
  reply: z.ZodType;
}

const count = z.coerce.number('expected a number').int('expected a whole number').nonnegative('expected 0 or more');
const byLink = z.object({ link: z.string() });
const byRepository = z.object({
  owner: z.string().describe("With its forge's key before it, as in `gitea:acme`, it means only that forge's."),
  name: z.string(),
});

/** The server's routes, the pages' calls and the OpenAPI description all come from this table. */
export const ENDPOINTS = {
  getRun: { summary: 'A run and its jobs', input: byLink, reply: runSchema },
  getReport: { summary: "A finished job's report", input: byLink, reply: reportSchema },
  getDistribution: {
    summary: "Both sides' measurements behind one result",
    input: byLink.extend({
      comparison: count.describe("An index into the report's comparisons."),
      result: count.describe('An index into its results.'),
    }),
    reply: distributionSchema,
  },
  getLog: {
    summary: "A part of a job's log: by default its end",
    input: byLink.extend({
      from: count.optional().describe('Start at this offset.'),
      before: count.optional().describe('Without `from`: end at this offset.'),
    }),
    reply: logWindowSchema,
  },
  listFiles: { summary: "The files in a job's zip", input: byLink, reply: fileListSchema },
  getQueue: { summary: 'What runs and waits, and the workers', input: z.object({}), reply: queueSchema },
  listRepositories: {
    summary: 'The repositories that the caller may read',
    input: z.object({}),
    reply: repositoryListSchema,
  },
  listRuns: {
    summary: "A repository's runs, 25 at a time",
    input: byRepository.extend({ before: count.optional().describe('Only runs with a smaller id.') }),
    reply: runListSchema,
  },
  listRegressions: { summary: "A repository's open regressions", input: byRepository, reply: regressionListSchema },
  listCharts: {
    summary: "The benchmarks in a repository's history, 20 at a time",
    input: byRepository.extend({
      branch: z.string().max(300).optional().describe('By default, the default branch.'),
      search: z.string().max(300).optional().describe('Words that the suite, benchmark and metric must hold.'),
      offset: count.optional(),
    }),
    reply: chartListSchema,
  },
  getChart: {
    summary: "One benchmark's history on every target: by default its newest 300 commits with a result",
    input: byRepository.extend({
      id: count,
      from: count.optional().describe("The first commit's index."),
      to: count.optional().describe("The last commit's index."),
    }),
    reply: chartSchema,
  },
} satisfies Record<Operation, Endpoint>;

export type InputOf<Name extends Operation> = z.output<(typeof ENDPOINTS)[Name]['input']>;
export type ReplyOf<Name extends Operation> = z.output<(typeof ENDPOINTS)[Name]['reply']>;
