import { z } from 'zod';
import { timeSchema } from './repositories.js';
import { jobSchema, runReferenceSchema } from './runs.js';

export const queuedJobSchema = jobSchema.pick({ target: true, state: true, worker: true, place: true }).extend({
  machineWait: jobSchema.shape.machineWait,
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

export const onDemandSchema = z.object({
  machines: z.array(
    z.object({
      name: z.string(),
      provider: z.string(),
      tags: z.array(z.string()),
      state: z.enum(['booting', 'running', 'removing']),
      createdAt: timeSchema,
    }),
  ),
  maxMachines: z.int(),
  hours: z.number().describe("All machines', in the last 24 hours."),
  hoursPerDay: z.number().describe('The limit on that.'),
  targets: z.array(z.array(z.string())).describe('The kinds of machine that can be made.'),
});
export type OnDemand = z.infer<typeof onDemandSchema>;

export const queueSchema = z.object({
  jobs: z.array(queuedJobSchema).describe('Those that run, and then those that wait, in the order of their starts.'),
  moreJobs: z
    .number()
    .int()
    .describe('Those left out: beyond the first 200, and the first 200 that the caller may read.'),
  workers: z.array(workerSchema).describe('Those heard from in the last seven days.'),
  declaredTargets: z.array(z.array(z.string())).describe('Accepted even with no worker.'),
  onDemand: onDemandSchema.nullable().describe('Null where the server makes no machines.'),
});
