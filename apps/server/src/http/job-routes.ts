import { Readable } from 'node:stream';
import { sourceUnanswered } from '@perfbot/bot';
import {
  type Assignment,
  endingSchema,
  MAX_ENDING_BYTES,
  MAX_LOG_BYTES,
  MAX_LOG_CHUNK_BYTES,
  MAX_ZIP_BYTES,
  WORKER_STATUS,
} from '@perfbot/contracts/worker';
import { ForgeError } from '@perfbot/forge';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Context } from '../context.js';
import { failJob, finishJob, loseJob } from '../jobs/job-endings.js';
import { JobFiles, TooLargeError } from '../jobs/job-files.js';
import { createTokenFor, sourceRefusal } from '../jobs/job-request.js';
import { findHeldJob } from '../jobs/worker-calls.js';
import { LASTING_TOKEN } from '../messages/machines.js';
import type { Job } from '../store/index.js';
import { HttpError } from './http-error.js';

const count = z.coerce.number().int().nonnegative();
const leaseSchema = z.object({ jobId: count, attempt: count });

/** Who is calling: a standing worker, or a machine. Each throws for a caller who is neither. */
interface Caller {
  nameOf(request: FastifyRequest): string;
  claim(request: FastifyRequest, jobId: number): Assignment | null;
  /** Whether what it is told stays out of a job's reach, or the operator has accepted that it doesn't. */
  keepsSecrets(request: FastifyRequest): boolean;
}

/** The calls by which a job is claimed and handed in. */
export function addJobRoutes(scope: FastifyInstance, context: Context, caller: Caller): void {
  const { settings, store } = context;
  scope.addContentTypeParser('application/octet-stream', (_request, stream, done) => done(null, stream));

  function heldJob(request: FastifyRequest): Job {
    const job = findHeldJob(context, caller.nameOf(request), leaseSchema.parse(request.params));
    if (!job) throw new HttpError(WORKER_STATUS.notHeld, 'This worker does not hold that job.');
    return job;
  }

  scope.post('/jobs/:jobId/claim', async (request) => {
    const { jobId } = leaseSchema.pick({ jobId: true }).parse(request.params);
    const assignment = caller.claim(request, jobId);
    if (!assignment) throw new HttpError(WORKER_STATUS.notHeld, 'That job is not on offer to this worker.');
    await checkSource(context, store.jobs.get(jobId));
    return assignment;
  });

  scope.post('/jobs/:jobId/:attempt/token', async (request) => {
    const job = heldJob(request);
    const keepsSecrets = caller.keepsSecrets(request);
    try {
      const token = await createTokenFor(context, job);
      if (keepsSecrets) return { token };
      if (isOperatorsToken(context, token)) throw new HttpError(424, LASTING_TOKEN);
      context.tokenRevoker.revokeAfter(job, token);
      return { token };
    } catch (error) {
      if (!(error instanceof ForgeError)) throw error;
      throw new HttpError(error.isTransient ? 502 : 424, error.message);
    }
  });

  scope.put('/jobs/:jobId/:attempt/log', async (request) => {
    const files = new JobFiles(settings.dataDir, heldJob(request));
    const { offset } = z.object({ offset: count.max(MAX_LOG_BYTES) }).parse(request.query);
    return receive(request, (bytes) => files.writeLog(offset, bytes, MAX_LOG_CHUNK_BYTES));
  });

  scope.put('/jobs/:jobId/:attempt/zip', async (request) => {
    const files = new JobFiles(settings.dataDir, heldJob(request));
    return receive(request, (bytes) => files.writeZip(bytes, MAX_ZIP_BYTES));
  });

  scope.post('/jobs/:jobId/:attempt/end', { bodyLimit: MAX_ENDING_BYTES }, async (request) => {
    const job = heldJob(request);
    const ending = endingSchema.parse(request.body);
    if (ending.kind === 'report') await finishJob(context, job, ending.report);
    else loseJob(context, job, ending);
    return {};
  });
}

/**
 * Fails a claimed job whose private source is no longer allowed, before its worker hears of it. To withhold the token
 * is not enough: a worker that has kept a build with the source in it asks for none.
 */
async function checkSource(context: Context, job: Job): Promise<void> {
  const { jobs, repositories } = context.store;
  const refusal = await sourceRefusal(context, job).catch((error: unknown) => {
    if (!(error instanceof ForgeError)) throw error;
    if (!error.isTransient) return sourceUnanswered(repositories.get(job.repositoryId));
    // The worker asks again, and is not lost meanwhile.
    jobs.hear(job.id, null, Date.now());
    throw new HttpError(502, error.message);
  });
  if (refusal === null) return;
  failJob(context, jobs.get(job.id), refusal);
  throw new HttpError(WORKER_STATUS.notHeld, "That job's source is no longer allowed.");
}

/** One from the settings lasts, and opens every repository. One that a forge has just made does neither. */
function isOperatorsToken({ settings }: Context, token: string): boolean {
  return token !== '' && settings.forges.some((forge) => Object.values(forge).includes(token));
}

async function receive(request: FastifyRequest, write: (bytes: Readable) => Promise<void>): Promise<object> {
  if (!(request.body instanceof Readable)) throw new HttpError(415, 'Expected application/octet-stream.');
  try {
    await write(request.body);
    return {};
  } catch (error) {
    // Half a body would stall the connection, and the next request on it.
    request.body.resume();
    throw error instanceof TooLargeError ? new HttpError(413, error.message) : error;
  }
}
