import Fastify, { type FastifyInstance } from 'fastify';
import { serveApi } from './api/serve-api.js';
import { serveUserTokens } from './api/serve-user-tokens.js';
import { serveIdTokens } from './api/workflows.js';
import { serveGit } from './git/smart-http.js';
import type { Model } from './model/model.js';
import { serveNewApp } from './pages/serve-new-app.js';
import { servePages } from './pages/serve-pages.js';

const loopbackHost = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export function createServer(model: Model): FastifyInstance {
  const server = Fastify({ forceCloseConnections: true, bodyLimit: 4 << 20, routerOptions: { maxParamLength: 1024 } });

  // A site that points its own name at 127.0.0.1 would otherwise be the same origin as the comment form.
  server.addHook('onRequest', async (request, reply) => {
    if (loopbackHost.test(request.headers.host ?? '')) return undefined;
    return reply.code(403).type('text/plain').send(`The playground answers only as ${model.url}\n`);
  });

  server.addContentTypeParser('application/x-www-form-urlencoded', { parseAs: 'string' }, (_request, text, done) =>
    done(null, Object.fromEntries(new URLSearchParams(String(text)))),
  );

  server.register(async (scope) => serveApi(scope, model), { prefix: '/api' });
  serveUserTokens(server, model);
  serveIdTokens(server, model);
  serveNewApp(server, model);
  server.register(async (scope) => serveGit(scope, model));
  server.register(async (scope) => servePages(scope, model));
  return server;
}
