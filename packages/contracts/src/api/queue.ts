import { z } from 'zod';
import { timeSchema } from './repositories.js';
import { jobSchema, runReferenceSchema } from './runs.js';

export const queuedJobSchema = jobSchema.pick({ target: true, state: true, worker: true, place: true }).extend({
  secondsLeft: jobSchema.shape.secondsLeft,
  isOverdue: jobSchema.shape.isOverdue,
  details: z
    .object({ run: runReferenceSchema, job: jobSchema })
    .nullable()
    .describe('Null for a repository that the caller may not read.'),
});
export type QueuedJob = z.infer<typeof queuedJobSchema>;

export const workerSchema = z.object({
  name: z.string(),
  tagSets: z.array(z.array(z.string())).describe('One for each system that it can run.'),
  state: z.enum(['idle', 'busy', 'away']),
  seenAt: timeSchema,
});
export type Worker = z.infer<typeof workerSchema>;

export const queueSchema = z.object({
  jobs: z.array(queuedJobSchema).describe('Those that run, and then those that wait, in the order of their starts.'),
  moreJobs: z
    .number()
    .int()
    .describe('Those left out: beyond the first 200, and the first 200 that the caller may read.'),
  workers: z.array(workerSchema).describe('Those heard from in the last seven days.'),
  declaredTargets: z.array(z.array(z.string())).describe('Accepted even with no worker.'),
});
