import { createHash, randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Model } from '../model/model.js';
import { Refusal } from '../refusal.js';
import { appEndpoints } from './app.js';
import { artifactEndpoints, serveBlobs } from './artifacts.js';
import { authenticate } from './authenticate.js';
import { checkEndpoints } from './checks.js';
import { commentEndpoints } from './comments.js';
import { commitEndpoints } from './commits.js';
import { contentEndpoints } from './contents.js';
import type { Answer, Endpoints } from './endpoint.js';
import { answerGraphql } from './graphql.js';
import { issueEndpoints } from './issues.js';
import { pullEndpoints } from './pulls.js';
import { type Allowance, allowanceOf } from './rate-limits.js';
import { repositoryEndpoints } from './repositories.js';
import { treeEndpoints } from './trees.js';
import { userEndpoints } from './user.js';
import { workflowEndpoints } from './workflows.js';

type Handler = Endpoints[string];

const endpoints: Endpoints = {
  ...appEndpoints,
  ...repositoryEndpoints,
  ...commitEndpoints,
  ...contentEndpoints,
  ...pullEndpoints,
  ...issueEndpoints,
  ...commentEndpoints,
  ...checkEndpoints,
  ...artifactEndpoints,
  ...treeEndpoints,
  ...userEndpoints,
  ...workflowEndpoints,
};
const apiVersions = ['2022-11-28', '2026-03-10'];

/** Under `/api`. */
export function serveApi(server: FastifyInstance, model: Model): void {
  // GitHub reads a body as JSON whatever its content type says.
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'string' }, (_request, text, done) => done(null, text));

  const serve = (handler: Handler) => (request: FastifyRequest, reply: FastifyReply) =>
    exchange(model, handler, request, reply);
  for (const [route, handler] of Object.entries(endpoints)) {
    const [method = '', url = ''] = route.split(' ');
    server.route({ method, url: `/v3${url}`, handler: serve(handler) });
  }
  serveBlobs(server, model);
  server.post('/graphql', serve(answerGraphql));
  const notFound: Handler = () => Promise.reject(new Refusal(404, 'Not Found'));
  server.all('/v3/*', serve(notFound));
}

async function exchange(
  model: Model,
  handler: Handler,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const { method, headers } = request;
  const url = new URL(request.url, model.url);
  const path = url.pathname.replace(/^\/api(\/v3)?/, '');
  const query = Object.fromEntries(url.searchParams);
  const { body, isJson } = parseBody(request.body);

  let allowance = undefined as Allowance | undefined;
  const perform = async (): Promise<Answer> => {
    const version = headers['x-github-api-version'];
    if (version !== undefined && !apiVersions.includes(String(version))) {
      throw new Refusal(400, `The API version ${version} is not supported`);
    }
    const caller = authenticate(model, headers.authorization);
    allowance = allowanceOf(model, caller, path === '/graphql' ? 'graphql' : 'core');
    if (allowance?.refusal) throw allowance.refusal;
    if (!isJson) throw new Refusal(400, 'Problems parsing JSON');
    const param = (name: string): string => (request.params as Record<string, string>)[name] ?? '';
    return handler({ model, caller, url, accept: headers.accept ?? '', query, body, param });
  };

  const fault = model.faults.take(method, path);
  let answer = !fault || fault.when === 'after' ? await perform().catch(errorAnswer) : {};
  if (fault) {
    const message = fault.message ?? STATUS_CODES[fault.status] ?? 'Error';
    answer = errorAnswer(new Refusal(fault.status, message, { headers: fault.headers }));
  }

  let status = answer.status ?? 200;
  let payload = answer.body === undefined || Buffer.isBuffer(answer.body) ? answer.body : stringify(answer.body);
  const etag = method === 'GET' && status === 200 ? etagOf(headers.authorization, payload) : undefined;
  if (etag && etag === headers['if-none-match']) [status, payload] = [304, undefined];
  const responseHeaders = {
    ...(typeof payload === 'string' && { 'content-type': 'application/json; charset=utf-8' }),
    'x-content-type-options': 'nosniff',
    'x-github-request-id': randomUUID(),
    date: new Date().toUTCString(),
    ...(etag && { etag }),
    ...allowance?.spend(status === 304 ? 0 : 1),
    ...answer.headers,
  };
  model.watchers.report({
    kind: 'api',
    request: { method, path, query, headers, body },
    response: { status, headers: responseHeaders, body: typeof payload === 'string' ? JSON.parse(payload) : payload },
    injected: fault !== undefined,
  });
  return reply.code(status).headers(responseHeaders).send(payload);
}

/** As on GitHub, it changes with the token. */
function etagOf(authorization = '', payload: string | Buffer = ''): string {
  return `W/"${createHash('sha256').update(authorization).update(payload).digest('hex')}"`;
}

function parseBody(text: unknown): { body: unknown; isJson: boolean } {
  try {
    return { body: text ? JSON.parse(String(text)) : undefined, isJson: true };
  } catch {
    return { body: text, isJson: false };
  }
}

function errorAnswer(error: Error): Answer {
  const { status, message, details } = error instanceof Refusal ? error : new Refusal(500, error.message);
  return {
    status,
    headers: details.headers,
    body: {
      message: details.errors ? 'Validation Failed' : message,
      errors: details.errors,
      documentation_url: 'https://docs.github.com/rest',
      status: String(status),
    },
  };
}

/** JSON in which a bigint is a bare number with all of its digits. */
function stringify(value: unknown): string {
  const marker = randomUUID();
  const text = JSON.stringify(value, (_key, field) => (typeof field === 'bigint' ? `${marker}${field}` : field));
  return text.replace(new RegExp(`"${marker}(\\d+)"`, 'g'), '$1');
}
