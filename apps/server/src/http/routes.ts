import { fastifyCompress } from '@fastify/compress';
import { MACHINE_API } from '@perfbot/contracts/machine';
import { GIT_RELAY, WORKER_API } from '@perfbot/contracts/worker';
import type { FastifyError, FastifyInstance } from 'fastify';
import { prettifyError, ZodError } from 'zod';
import { addApiRoutes } from './api/api-routes.js';
import { addArtifactRoutes } from './artifact-routes.js';
import { addGitRoutes } from './git-routes.js';
import { addHistoryRoutes } from './history-routes.js';
import { HttpError, Unreachable } from './http-error.js';
import { addMachineRoutes } from './machine-routes.js';
import { addMonitoringRoutes } from './monitoring-routes.js';
import { sendError, sendUnreachable } from './pages/error-page.js';
import { addPageRoutes } from './pages/page-routes.js';
import { guardLinks } from './readers/link-guard.js';
import { addSignInRoutes } from './readers/sign-in-routes.js';
import type { Site } from './site.js';
import { addWebhookRoutes, type WebhookListener } from './webhook-route.js';
import { addWorkerRoutes } from './worker-routes.js';

// An address may hold a secret link, and a reply may be for one person's eyes.
const DEFAULT_HEADERS = {
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
  'x-robots-tag': 'noindex',
};

/** At the quickest level, which gets most of the gain. */
const COMPRESSION = { encodings: ['gzip' as const], threshold: 8192, zlibOptions: { level: 1 } };

export function addRoutes(http: FastifyInstance, site: Site, webhooks: WebhookListener): void {
  http.addHook('onRequest', async (_request, reply) => {
    reply.headers(DEFAULT_HEADERS);
  });
  http.setNotFoundHandler((_request, reply) => sendError(site, reply, 404, 'There is nothing at this address.'));
  http.setErrorHandler((err: FastifyError, request, reply) => {
    if (err instanceof ZodError) return sendError(site, reply, 400, prettifyError(err));
    const status = err.statusCode ?? 500;
    if (err instanceof Unreachable) return sendUnreachable(site, reply, err);
    if (err instanceof HttpError || status < 500)
      return sendError(site, reply, status, err.message, err instanceof HttpError ? err.forge : undefined);
    // The route, not the address, which may hold a secret link.
    site.log.error({ err, route: request.routeOptions.url }, 'A request failed');
    return sendError(site, reply, 500, "The server failed. The reason is in the operator's log.");
  });

  guardLinks(http, site);
  addMonitoringRoutes(http, site);
  http.register(async (scope) => addWebhookRoutes(scope, site, webhooks));
  http.register(async (scope) => addWorkerRoutes(scope, site), { prefix: WORKER_API });
  http.register(async (scope) => addGitRoutes(scope, site), { prefix: GIT_RELAY });
  http.register(async (scope) => addMachineRoutes(scope, site), { prefix: MACHINE_API });
  http.register(async (scope) => addSignInRoutes(scope, site));
  addArtifactRoutes(http, site);
  addHistoryRoutes(http, site);
  http.register(async (scope) => {
    await scope.register(fastifyCompress, COMPRESSION);
    addApiRoutes(scope, site);
    addPageRoutes(scope, site);
  });
}
