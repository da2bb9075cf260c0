import { z } from 'zod';
import { sideSchema, verdictSchema } from '../report.js';
import { snippetSchema } from '../request.js';
import { repositorySchema, timeSchema } from './repositories.js';

const stepSchema = z.enum(['prepare', 'fetch', 'build', 'compile', 'measure', 'profile', 'upload']);
export type Step = z.infer<typeof stepSchema>;

export const jobSchema = z
  .object({
    id: z.int(),
    link: z.string().describe('The key to its report, log and files.'),
    suite: z.string().nullable().describe('Null for the snippet.'),
    target: z.array(z.string()).describe('Empty for any worker.'),
    state: z.enum(['queued', 'running', 'done', 'failed', 'cancelled', 'superseded']),
    worker: z.string().nullable(),
    attempt: z.int().describe('How often a worker has begun it.'),
    place: z.int().nullable().describe('In line, from 1. A queued job has none while its workers are away.'),
    machineWait: z
      .object({ isBooting: z.boolean(), text: z.string() })
      .nullable()
      .describe('For a queued job that waits for a machine of its own, and so has no place in line.'),
    secondsLeft: z.number().nullable().describe('An estimate, until its result. Null while it is overdue.'),
    isOverdue: z.boolean().describe('It is taking longer than expected, or waits for a job or a machine that is.'),
    progress: z.object({ step: stepSchema, subject: z.string(), done: z.number(), total: z.number() }).nullable(),
    startedAt: timeSchema.nullable(),
    endedAt: timeSchema.nullable(),
    headline: z.string().nullable().describe('Its report in one line. Null where there is no report.'),
    verdict: verdictSchema.nullable().describe('The verdict in its report that most needs attention.'),
    reason: z
      .string()
      .nullable()
      .describe('Markdown that says why it ended with no report, or that Redis holds it up.'),
    stoppedAt: stepSchema.nullable().describe('The step at which it failed or was stopped, where that is known.'),
    filesRemovedAt: timeSchema.nullable().describe('From then on, its report, log and files answer 410.'),
  })
  .meta({ id: 'Job' });
export type Job = z.infer<typeof jobSchema>;

const runFields = {
  id: z.int(),
  link: z.string().describe('The key to the run.'),
  repository: repositorySchema,
  origin: z.string().describe('What started it, such as `comment`, `pull_request`, `push` or `schedule`.'),
  branch: z.string().nullable(),
  pull: z.int().nullable(),
  requester: z.string().nullable().describe('Null for a run that started by itself.'),
  createdAt: timeSchema,
  sides: z.array(sideSchema).describe('Each later commit is compared with the first.'),
};

export const runReferenceSchema = z.object(runFields).meta({ id: 'RunReference' });
export type RunReference = z.infer<typeof runReferenceSchema>;

export const runListSchema = z.object({
  repository: repositorySchema,
  runs: z.array(z.object({ ...runFields, jobs: z.array(jobSchema) })).describe('Newest first.'),
  next: z.int().nullable().describe('`before` for the next page.'),
});

export const runSchema = z.object({
  ...runFields,
  jobs: z.array(jobSchema),
  command: z.object({ text: z.string(), url: z.string() }).nullable().describe('The comment that asked for it.'),
  snippet: snippetSchema.nullable(),
});
export type Run = z.infer<typeof runSchema>;

export const logWindowSchema = z.object({
  text: z.string().describe('Up to 64 KiB, in whole lines where they fit.'),
  start: z.int().describe('The offset of its first byte.'),
  end: z.int().describe('The offset after its last byte.'),
  size: z.int().describe("The whole log's bytes so far."),
});
export type LogWindow = z.infer<typeof logWindowSchema>;

export const fileListSchema = z.object({
  zipBytes: z.int().nullable().describe('Null where there is no zip.'),
  files: z.array(z.object({ path: z.string(), bytes: z.int() })).describe('The first 1,000.'),
  count: z.int(),
});
