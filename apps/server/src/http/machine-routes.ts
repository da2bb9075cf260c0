import { readFileSync } from 'node:fs';
import { joiningSchema, leavingSchema } from '@perfbot/contracts/machine';
import { heartbeatSchema, registrationSchema, WORKER_STATUS } from '@perfbot/contracts/worker';
import { ProviderError } from '@perfbot/providers';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Context } from '../context.js';
import {
  claimOwnJob,
  findMachine,
  hearMachine,
  joinMachine,
  registerMachine,
  releaseMachine,
} from '../machines/machine-calls.js';
import { workerArchive } from '../machines/worker-archive.js';
import type { Machine } from '../store/index.js';
import { HttpError } from './http-error.js';
import { addJobRoutes } from './job-routes.js';

const BOOT_SCRIPT = new URL('../../assets/boot.mjs', import.meta.url);
const MAX_JOINING_BYTES = 32 * 1024;

/** The server's side of the protocol that `@perfbot/contracts/machine` describes. */
export function addMachineRoutes(open: FastifyInstance, context: Context): void {
  const bootScript = readFileSync(BOOT_SCRIPT);
  open.get('/boot.mjs', (_request, reply) => reply.type('text/javascript').send(bootScript));

  open.post('/join', { bodyLimit: MAX_JOINING_BYTES }, async (request) => {
    const welcome = await joinMachine(context, joiningSchema.parse(request.body)).catch((error: unknown) => {
      if (!(error instanceof ProviderError)) throw error;
      context.log.warn(`A machine's proof can't be checked just now. ${error.message}`);
      throw new HttpError(502, "The proof can't be checked just now.");
    });
    if (welcome) return welcome;
    throw new HttpError(WORKER_STATUS.wrongToken, 'No such machine is expected, or that is not its proof.');
  });

  function machineOf({ headers }: FastifyRequest): Machine {
    const machine = findMachine(context, headers.authorization?.replace(/^Bearer /, '') ?? '');
    if (machine) return machine;
    throw new HttpError(WORKER_STATUS.wrongToken, "This machine's job is over, or that is not its credential.");
  }

  open.register(async (scope) => {
    scope.addHook('onRequest', async (request) => void machineOf(request));

    scope.get('/perfbot.tar.gz', async (_request, reply) => reply.type('application/gzip').send(await workerArchive()));

    scope.post('/register', async (request) => {
      if (registerMachine(context, machineOf(request), registrationSchema.parse(request.body))) return {};
      throw new HttpError(422, 'This is not the kind of machine that the job asked for.');
    });

    scope.post('/heartbeat', async (request) =>
      hearMachine(context, machineOf(request), heartbeatSchema.parse(request.body)),
    );

    scope.post('/leave', async (request) => {
      releaseMachine(context, machineOf(request), leavingSchema.parse(request.body).fault);
      return {};
    });

    addJobRoutes(scope, context, {
      nameOf: (request) => machineOf(request).name,
      claim: (request, jobId) => claimOwnJob(context, machineOf(request), jobId),
      keepsSecrets: (request) => machineOf(request).hasContainers,
    });
  });
}
