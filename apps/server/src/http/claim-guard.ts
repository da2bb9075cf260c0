import { type Assignment, WORKER_STATUS } from '@perfbot/contracts/worker';
import { GitHubError } from '@perfbot/github';
import type { FastifyInstance } from 'fastify';
import type { Context } from '../context.js';
import { failJob } from '../jobs/job-endings.js';
import { sourceRefusal } from '../jobs/job-request.js';
import { HttpError } from './http-error.js';

/**
 * Fails a claimed job whose private source is no longer allowed, before its worker hears of it. To withhold the token
 * is not enough: a worker that has kept a build with the source in it asks for none.
 */
export function guardClaims(scope: FastifyInstance, context: Context): void {
  const { store } = context;
  scope.addHook<Assignment>('preSerialization', async ({ routeOptions }, reply, assignment) => {
    if (!routeOptions.url?.endsWith('/claim') || reply.statusCode !== 200) return assignment;
    const { jobId } = assignment;
    const refusal = await sourceRefusal(context, store.jobs.get(jobId)).catch((error: unknown) => {
      if (!(error instanceof GitHubError)) throw error;
      if (!error.isTransient) return "GitHub didn't say whether this suite's source may be used.";
      // The worker asks again, and is not lost meanwhile.
      store.jobs.hear(jobId, null, Date.now());
      throw new HttpError(502, error.message);
    });
    if (refusal === null) return assignment;
    const job = store.jobs.get(jobId);
    if (job.endedAt === null) failJob(context, job, refusal);
    throw new HttpError(WORKER_STATUS.notHeld, "That job's source is no longer allowed.");
  });
}
