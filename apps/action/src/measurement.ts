// What a job that measures hands to the one that posts. The code that it ran could have written any of it.
import { LIMITS } from '@perfbot/command';
import { reportSchema } from '@perfbot/contracts';
import { tagSchema } from '@perfbot/contracts/worker';
import { z } from 'zod';
import { MAX_SHARDS } from './inputs.js';

export const MAX_JOBS = LIMITS.targets * MAX_SHARDS;

const index = z.int().min(0);

export const measurementSchema = z.object({
  /** For a fork's run, whose plan the job that posts doesn't have. */
  jobs: z
    .array(z.object({ target: z.array(tagSchema).max(16) }))
    .min(1)
    .max(MAX_JOBS),
  /** In the order of the job's suites. */
  suites: z
    .array(
      z.object({
        /** Of the request's sides. `bisect` has none. */
        report: reportSchema.nullable(),
        /** A hash of the names of all shards' benchmarks, in order. Null where none were found. */
        listed: z.string().max(64).nullable(),
        /** The comparisons of a bisection. */
        steps: z.array(z.object({ base: index, head: index, report: reportSchema })).max(1000),
      }),
    )
    .min(1)
    .max(1000),
});

export type Measurement = z.infer<typeof measurementSchema>;
export type MeasuredSuite = Measurement['suites'][number];

/** Why a measurement is refused. It quotes nothing of it, since a job's log takes commands from what is printed. */
export class Unusable extends Error {}
