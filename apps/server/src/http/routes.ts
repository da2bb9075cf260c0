import { WORKER_API } from '@perfbot/queue';
import type { FastifyError, FastifyInstance } from 'fastify';
import { prettifyError, ZodError } from 'zod';
import type { Context } from '../context.js';
import { addArtifactRoutes } from './artifact-routes.js';
import { addHistoryRoutes } from './history-routes.js';
import { HttpError } from './http-error.js';
import { addManualRoute } from './manual-route.js';
import { addWebhookRoute } from './webhook-route.js';
import { addWorkerRoutes } from './worker-routes.js';

export function addRoutes(http: FastifyInstance, context: Context, onDelivery: () => void): void {
  http.addHook('onRequest', async (_request, reply) => {
    reply.headers({ 'x-content-type-options': 'nosniff', 'referrer-policy': 'no-referrer' });
  });
  http.setNotFoundHandler((_request, reply) => reply.code(404).send({ error: 'There is nothing at this address.' }));
  http.setErrorHandler((err: FastifyError, request, reply) => {
    if (err instanceof ZodError) return reply.code(400).send({ error: prettifyError(err) });
    const status = err.statusCode ?? 500;
    if (err instanceof HttpError || status < 500) return reply.code(status).send({ error: err.message });
    // The route, not the address, which may hold a secret link.
    context.log.error({ err, route: request.routeOptions.url }, 'A request failed');
    return reply.code(500).send({ error: "The server failed. The reason is in the operator's log." });
  });

  http.register(async (scope) => addWebhookRoute(scope, context, onDelivery));
  http.register(async (scope) => addWorkerRoutes(scope, context), { prefix: WORKER_API });
  addArtifactRoutes(http, context);
  addHistoryRoutes(http, context);
  addManualRoute(http, context);
}
