import {
  heartbeatSchema,
  registrationSchema,
  SESSION_HEADER,
  WORKER_HEADER,
  WORKER_STATUS,
  workerNameSchema,
} from '@perfbot/contracts/worker';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Context } from '../context.js';
import { claimJob, hearWorker, registerWorker, releaseWorker } from '../jobs/worker-calls.js';
import { HttpError } from './http-error.js';
import { addJobRoutes } from './job-routes.js';
import { isSameSecret } from './same-secret.js';

const callerSchema = z.object({ [WORKER_HEADER]: workerNameSchema, [SESSION_HEADER]: z.uuid() });

/** The server's side of the protocol that `@perfbot/contracts/worker` describes. */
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

  function registeredWorker(request: FastifyRequest): string {
    const caller = callerSchema.parse(request.headers);
    const worker = store.workers.find(caller[WORKER_HEADER]);
    if (!worker) throw new HttpError(WORKER_STATUS.unregistered, 'This worker has not registered.');
    if (worker.session !== caller[SESSION_HEADER] || worker.token !== tokenOf(request)) {
      throw new HttpError(WORKER_STATUS.replaced, `Another worker has registered as ${worker.name}.`);
    }
    return worker.name;
  }

  scope.post('/hello', async () => ({ takesWorkers: settings.redis !== null }));

  scope.post('/register', async (request) => {
    const { [WORKER_HEADER]: name, [SESSION_HEADER]: session } = callerSchema.parse(request.headers);
    const [token, holder] = [tokenOf(request), store.workers.find(name)];
    if (store.machines.find(name)) throw new HttpError(WORKER_STATUS.replaced, `${name} is the name of a machine.`);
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

  addJobRoutes(scope, context, {
    nameOf: registeredWorker,
    claim: (request, jobId) => claimJob(context, registeredWorker(request), jobId),
    keepsSecrets: () => true,
  });
}
