import { API_ROOT, describeApi, ENDPOINTS, type InputOf, type Operation, PATHS } from '@perfbot/contracts/api';
import { SNIPPET_LANGUAGES } from '@perfbot/harnesses';
import type { FastifyInstance } from 'fastify';
import { readersOf } from '../readers/readers.js';
import type { Site } from '../site.js';
import { type Handlers, StoredJson } from './handler.js';
import { historyHandlers } from './history-handlers.js';
import { listHandlers } from './list-handlers.js';
import { runHandlers } from './run-handlers.js';

type Fields = Record<string, unknown>;

const HANDLERS: Handlers<Operation> = { ...runHandlers, ...listHandlers, ...historyHandlers };

export function addApiRoutes(http: FastifyInstance, site: Site): void {
  function addRoute<Name extends Operation>(name: Name): void {
    const { input } = ENDPOINTS[name];
    const url = API_ROOT + PATHS[name].replace(/\{(\w+)\}/g, ':$1');
    http.get<{ Params: Fields; Querystring: Fields }>(url, async (request, reply) => {
      const given = input.parse({ ...request.query, ...request.params }) as InputOf<Name>;
      const answer = await HANDLERS[name](site, given, readersOf(site, request));
      const json = answer instanceof StoredJson ? answer.text : JSON.stringify(answer);
      return reply.type('application/json; charset=utf-8').send(json);
    });
  }
  for (const name of Object.keys(ENDPOINTS)) addRoute(name as Operation);

  let description: object | undefined;
  http.get(`${API_ROOT}/openapi.json`, async () => {
    const languages = SNIPPET_LANGUAGES.map(({ id }) => id);
    description ??= describeApi(site.links.root(), site.sessions.cookie.name, languages);
    return description;
  });
}
