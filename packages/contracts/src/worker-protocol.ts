// What a worker and the server say to each other over HTTP. Every call carries a token, the worker's name,
// and a session that is new for each process.
//
//   POST /api/worker/hello                          → { takesWorkers }
//   POST /api/worker/register                       Registration
//   POST /api/worker/queue                          → RedisAccess, or { redis: null }
//   POST /api/worker/offers                         → { jobIds }
//   POST /api/worker/heartbeat                      Heartbeat → HeartbeatAnswer
//   POST /api/worker/leave
//   POST /api/worker/jobs/ID/claim                  → Assignment
//   POST /api/worker/jobs/ID/ATTEMPT/token          → { token }
//   PUT  /api/worker/jobs/ID/ATTEMPT/log?offset=N   bytes
//   PUT  /api/worker/jobs/ID/ATTEMPT/zip            bytes
//   POST /api/worker/jobs/ID/ATTEMPT/end            Ending

import { z } from 'zod';
import { reportSchema } from './report.js';
import { requestSchema } from './request.js';

export const WORKER_API = '/api/worker';
export const WORKER_HEADER = 'x-perfbot-worker';
export const SESSION_HEADER = 'x-perfbot-session';

export const WORKER_STATUS = {
  wrongToken: 401,
  /** A later process has registered under the same name, or the name is another token's. */
  replaced: 403,
  /** The job is not this worker's to touch. */
  notHeld: 409,
  /** The server has no such worker, and wants it to register. */
  unregistered: 410,
} as const;

export const MAX_LOG_BYTES = 128 * 1024 ** 2;
export const MAX_LOG_CHUNK_BYTES = 512 * 1024;
export const MAX_ZIP_BYTES = 2 * 1024 ** 3;
export const MAX_ENDING_BYTES = 64 * 1024 ** 2;
export const MAX_SUBJECT_LENGTH = 200;

/** It also names the worker's queue, where a colon is not allowed. */
export const workerNameSchema = z
  .string()
  .regex(/^[a-z\d][\w.-]{0,62}$/i, 'expected up to 63 letters, digits, dots, dashes and underscores');

export const tagSchema = z
  .string()
  .regex(/^[a-z\d][a-z\d.-]{0,39}$/, 'a tag has up to 40 lower-case letters, digits, dots and dashes');

export const registrationSchema = z.object({
  /** One set of tags for each system that the worker can run. It serves a target that lies within any one of them. */
  tagSets: z.array(z.array(tagSchema).max(64)).min(1).max(64),
  /** It leaves after one job, and is not expected back. */
  isEphemeral: z.boolean().default(false),
  hasContainers: z.boolean().default(false),
});
export type Registration = z.infer<typeof registrationSchema>;

/** An address with the worker's own user, and the one key that this may wait on. */
export const redisAccessSchema = z.object({ redis: z.string(), key: z.string() });
export type RedisAccess = z.infer<typeof redisAccessSchema>;

export const progressSchema = z.object({
  step: z.enum(['prepare', 'fetch', 'build', 'compile', 'measure', 'profile', 'upload']),
  subject: z.string().max(MAX_SUBJECT_LENGTH),
  done: z.number(),
  total: z.number(),
  secondsLeft: z.number().nullable(),
  /** A build's command, and its last line. */
  output: z
    .object({ command: z.string().max(MAX_SUBJECT_LENGTH), line: z.string().max(MAX_SUBJECT_LENGTH) })
    .optional(),
});
export type Progress = z.infer<typeof progressSchema>;

const leaseSchema = z.object({ jobId: z.number().int(), attempt: z.number().int() });
/** One try at one job. Whatever arrives for an earlier try is refused. */
export type Lease = z.infer<typeof leaseSchema>;

export const heartbeatSchema = z.object({
  /** Whether the worker would take an offer. */
  isListening: z.boolean(),
  job: leaseSchema.extend({ progress: progressSchema.nullable() }).nullable(),
});
export type Heartbeat = z.infer<typeof heartbeatSchema>;

export const heartbeatAnswerSchema = z.object({
  /** The job was cancelled, or given to another worker. */
  stop: z.boolean(),
  nextInMs: z.number().positive(),
});
export type HeartbeatAnswer = z.infer<typeof heartbeatAnswerSchema>;

/** Where a source that `isRelayed` is fetched from, with the job's token: `GIT_RELAY/OWNER/NAME.git`. */
export const GIT_RELAY = `${WORKER_API}/git`;

export const assignmentSchema = leaseSchema.extend({
  runId: z.number().int(),
  target: z.array(z.string()),
  source: z.object({ id: z.string(), url: z.url({ protocol: /^https?$/ }), isRelayed: z.boolean().default(false) }),
  request: requestSchema,
  maxBenchmarks: z.number().int(),
});
export type Assignment = z.infer<typeof assignmentSchema>;

export const endingSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('report'), report: reportSchema }),
  /** A fault of the worker or its machine, not of the code under test. The job is tried again. */
  z.object({ kind: z.literal('fault'), reason: z.string().transform((text) => text.slice(0, 2000)) }),
]);
export type Ending = z.infer<typeof endingSchema>;

export function serves(tagSets: readonly (readonly string[])[], target: readonly string[]): boolean {
  return tagSets.some((tags) => target.every((tag) => tags.includes(tag)));
}
