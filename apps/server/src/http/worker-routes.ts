import { Readable } from 'node:stream';
import { sourceUnanswered } from '@perfbot/bot';
import {
  endingSchema,
  heartbeatSchema,
  MAX_ENDING_BYTES,
  MAX_LOG_BYTES,
  MAX_LOG_CHUNK_BYTES,
  MAX_ZIP_BYTES,
  registrationSchema,
  SESSION_HEADER,
  WORKER_HEADER,
  WORKER_STATUS,
  workerNameSchema,
} from '@perfbot/contracts/worker';
import { ForgeError } from '@perfbot/forge';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Context } from '../context.js';
import { failJob, finishJob, loseJob } from '../jobs/job-endings.js';
import { JobFiles, TooLargeError } from '../jobs/job-files.js';
import { createTokenFor, sourceRefusal } from '../jobs/job-request.js';
import { claimJob, findHeldJob, hearWorker, registerWorker, releaseWorker } from '../jobs/worker-calls.js';
import type { Job } from '../store/index.js';
import { HttpError } from './http-error.js';
import { isSameSecret } from './same-secret.js';

const count = z.coerce.number().int().nonnegative();
const callerSchema = z.object({ [WORKER_HEADER]: workerNameSchema, [SESSION_HEADER]: z.uuid() });
const leaseSchema = z.object({ jobId: count, attempt: count });

/** The server's side of the protocol that `@perfbot/queue` describes. */
export function addWorkerRoutes(scope: FastifyInstance, context: Context): void {
  const { settings, store, queue } = context;

  /** The name of the caller's token. */
  function tokenOf({ headers }: FastifyRequest): string {
    const given = headers.authorization?.replace(/^Bearer /, '') ?? '';
    const isShared = settings.workerToken !== null && isSameSecret(given, settings.workerToken);
    const name = isShared ? '' : store.workerTokens.nameOf(given);
    if (name !== null) return name;
    throw new HttpError(WORKER_STATUS.wrongToken, "The worker's token is not the server's, or has been revoked.");
  }
  scope.addHook('onRequest', async (request) => void tokenOf(request));
  scope.addContentTypeParser('application/octet-stream', (_request, stream, done) => done(null, stream));

  function registeredWorker(request: FastifyRequest): string {
    const caller = callerSchema.parse(request.headers);
    const worker = store.workers.find(caller[WORKER_HEADER]);
    if (!worker) throw new HttpError(WORKER_STATUS.unregistered, 'This worker has not registered.');
    if (worker.session !== caller[SESSION_HEADER] || worker.token !== tokenOf(request)) {
      throw new HttpError(WORKER_STATUS.replaced, `Another worker has registered as ${worker.name}.`);
    }
    return worker.name;
  }

  function heldJob(request: FastifyRequest): Job {
    const job = findHeldJob(context, registeredWorker(request), leaseSchema.parse(request.params));
    if (!job) throw new HttpError(WORKER_STATUS.notHeld, 'This worker does not hold that job.');
    return job;
  }

  scope.post('/hello', async () => ({ takesWorkers: settings.redis !== null }));

  scope.post('/register', async (request) => {
    const { [WORKER_HEADER]: name, [SESSION_HEADER]: session } = callerSchema.parse(request.headers);
    const [token, holder] = [tokenOf(request), store.workers.find(name)];
    // Taking a name takes its jobs away.
    const isInUse =
      Date.now() - (holder?.seenAt ?? 0) < settings.lostSeconds * 1000 || store.jobs.heldBy(name).length > 0;
    if (holder && holder.token !== token && isInUse) {
      throw new HttpError(WORKER_STATUS.replaced, `A worker with another token is registered as ${name}.`);
    }
    registerWorker(context, { name, session, token, ...registrationSchema.parse(request.body) });
    return {};
  });

  scope.post('/queue', async (request) => {
    const owner = { name: registeredWorker(request), session: callerSchema.parse(request.headers)[SESSION_HEADER] };
    if (settings.redis === null) return { redis: null };
    if (!queue.isUp) throw new HttpError(503, 'Redis is down.');
    const access = await queue.admit(owner, settings.workerRedis ?? settings.redis);
    // Its token may have been revoked meanwhile.
    registeredWorker(request);
    return access ?? { redis: null };
  });

  scope.post('/offers', async (request) => ({ jobIds: await queue.take(registeredWorker(request)) }));

  scope.post('/heartbeat', async (request) =>
    hearWorker(context, registeredWorker(request), heartbeatSchema.parse(request.body)),
  );

  scope.post('/leave', async (request) => {
    releaseWorker(context, registeredWorker(request));
    return {};
  });

  scope.post('/jobs/:jobId/claim', async (request) => {
    const { jobId } = leaseSchema.pick({ jobId: true }).parse(request.params);
    const assignment = claimJob(context, registeredWorker(request), jobId);
    if (!assignment) throw new HttpError(WORKER_STATUS.notHeld, 'That job is not on offer to this worker.');
    await checkSource(context, store.jobs.get(jobId));
    return assignment;
  });

  scope.post('/jobs/:jobId/:attempt/token', async (request) => {
    const job = heldJob(request);
    try {
      return { token: await createTokenFor(context, job) };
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
