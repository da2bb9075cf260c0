import { readFile } from 'node:fs/promises';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { checkRunOf, rerunCheck } from '../actions/checks.js';
import { addComment } from '../actions/comments.js';
import { commentAnchor, threadPath } from '../model/links.js';
import type { Model } from '../model/model.js';
import type { RepositoryRecord, ThreadRecord } from '../model/records.js';
import { requireRead } from '../model/roles.js';
import { found, Refusal } from '../refusal.js';
import { authorize, authorizePage } from './authorize-page.js';
import { changeStream } from './change-stream.js';
import { commitPage, comparePage } from './commit-pages.js';
import { indexPage } from './index-page.js';
import { errorPage, stylesheets } from './layout.js';
import { threadPage } from './thread-page.js';

type PageRequest = FastifyRequest<{
  Params: { owner: string; repo: string; number: string; '*': string };
  Body: Record<string, string> | undefined;
}>;

const assetTypes = {
  ...Object.fromEntries(stylesheets.map((name) => [name, 'text/css'])),
  'page.js': 'text/javascript',
  'icon.svg': 'image/svg+xml',
};
const securityHeaders = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    "img-src 'self' http://127.0.0.1:* http://localhost:*",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-cache',
};

export function servePages(server: FastifyInstance, model: Model): void {
  const repositoryOf = ({ params }: PageRequest): RepositoryRecord =>
    found(model.repository(params.owner, params.repo));
  const threadOf = (request: PageRequest): ThreadRecord => model.thread(repositoryOf(request), request.params.number);
  const page = (path: string, render: (request: PageRequest) => string | Promise<string>): void => {
    server.get(path, async (request: PageRequest, reply) => sendPage(reply, 200, await render(request)));
  };

  server.addHook('onRequest', async (request, reply) => {
    reply.headers(securityHeaders);
    if (request.method === 'POST' && !request.is404) requireOwnPage(request);
  });
  server.removeContentTypeParser(['application/json', 'text/plain']);
  server.setNotFoundHandler((_request, reply) => sendPage(reply, 404, errorPage(404, 'Not Found')));
  server.setErrorHandler((error: FastifyError, _request, reply) => {
    const status = error instanceof Refusal ? error.status : (error.statusCode ?? 500);
    return sendPage(reply, status, errorPage(status, error.message));
  });

  for (const [name, type] of Object.entries(assetTypes)) {
    server.get(`/-/${name}`, async (_request, reply) =>
      reply.type(`${type}; charset=utf-8`).send(await readFile(new URL(`../../assets/${name}`, import.meta.url))),
    );
  }
  server.get('/-/changes', { exposeHeadRoute: false }, (_request, reply) =>
    reply.type('text/event-stream').send(changeStream(model)),
  );

  const queryOf = (request: PageRequest): URLSearchParams => new URL(request.url, model.url).searchParams;
  server.get('/login/oauth/authorize', (request: PageRequest, reply) => {
    const markup = authorizePage(model, queryOf(request));
    // Browsers hold a form's redirect to the policy too.
    const targets = `form-action 'self' ${new URL(model.userGrants.callbackUrl ?? model.url).origin}`;
    const policy = securityHeaders['content-security-policy'].replace("form-action 'self'", targets);
    return sendPage(reply.header('content-security-policy', policy), 200, markup);
  });
  server.post('/login/oauth/authorize', (request: PageRequest, reply) =>
    reply.redirect(authorize(model, queryOf(request), request.body?.as ?? null), 303),
  );

  page('/', () => indexPage(model, null));
  page('/:owner/:repo', (request) => indexPage(model, repositoryOf(request)));
  page('/:owner/:repo/commit/*', (request) => commitPage(model, repositoryOf(request), request.params['*']));
  page('/:owner/:repo/compare/*', (request) => comparePage(model, repositoryOf(request), request.params['*']));
  for (const kind of ['pull', 'issues']) {
    page(`/:owner/:repo/${kind}/:number`, (request) => threadPage(model, threadOf(request)));
    server.post(`/:owner/:repo/${kind}/:number/comments`, (request: PageRequest, reply) =>
      postComment(model, threadOf(request), request.body, reply),
    );
  }
  server.post('/:owner/:repo/runs/:number', (request: PageRequest, reply) => {
    const run = checkRunOf(repositoryOf(request), request.params.number);
    const { as = '', button = '', page = '' } = request.body ?? {};
    rerunCheck(model, run, model.person(as), button);
    return reply.redirect(`${/^(\/[\w.-]+)+$/.test(page) ? page : '/'}#checks`, 303);
  });
  for (const section of ['commits', 'files']) {
    server.get(`/:owner/:repo/pull/:number/${section}`, (request: PageRequest, reply) =>
      reply.redirect(`${threadPath(threadOf(request))}#${section}`),
    );
  }
}

/** A comment can start code on this machine. Browsers name the sending page's origin in each POST, and no page can forge it. */
function requireOwnPage({ headers }: FastifyRequest): void {
  if (headers.origin !== `http://${headers.host}`) {
    throw new Refusal(403, "Forms are accepted only from the playground's own pages.");
  }
}

async function postComment(
  model: Model,
  thread: ThreadRecord,
  { as = '', body = '' }: Record<string, string> = {},
  reply: FastifyReply,
): Promise<FastifyReply> {
  try {
    const comment = addComment(model, thread, requireRead(model.person(as), thread.repository), body);
    return reply.redirect(`${threadPath(thread)}#${commentAnchor(comment)}`, 303);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return sendPage(reply, error.status, await threadPage(model, thread, { as, body, problem: error.message }));
  }
}

function sendPage(reply: FastifyReply, status: number, markup: string): FastifyReply {
  return reply.code(status).type('text/html; charset=utf-8').send(markup);
}
