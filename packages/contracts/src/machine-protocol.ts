// What a machine that was made for one job says to the server. Its credential is good for nothing but these calls,
// and only until its job ends or passes to another.
//
//   GET  /api/machine/boot.mjs         → the script that makes the next two calls, and then starts the worker
//   POST /api/machine/join             Joining → Welcome
//   GET  /api/machine/perfbot.tar.gz   → the worker, at the server's version
//   POST /api/machine/register         Registration
//   POST /api/machine/heartbeat        Heartbeat → HeartbeatAnswer
//   POST /api/machine/leave            Leaving
//        /api/machine/jobs/…           as for any worker

import { z } from 'zod';
import { workerNameSchema } from './worker-protocol.js';

export const MACHINE_API = '/api/machine';

export const joiningSchema = z.object({
  name: workerNameSchema,
  /** The token that it was made with, or one from its provider. A job's code may find either, so only one join counts. */
  proof: z.string().max(16_384),
  /** The machine makes it up, so that a join whose answer was lost can be repeated. */
  credential: z.string().regex(/^pbm_[\w-]{43}$/),
});
export type Joining = z.infer<typeof joiningSchema>;

export interface Welcome {
  jobId: number;
  /** Until its deadline. */
  secondsLeft: number;
  /** The worker's settings. They come this way since they may hold a mirror's password. */
  env: Record<string, string>;
}

export const leavingSchema = z.object({
  /** Why its worker couldn't start. Null where the machine is being shut down. */
  fault: z
    .string()
    .transform((text) => text.slice(0, 2000))
    .nullable()
    .default(null),
});

/** What the provider of a run of a workflow must have made its token out to. */
export const audienceOf = (serverUrl: string, name: string): string => `${serverUrl}${MACHINE_API}/${name}`;
