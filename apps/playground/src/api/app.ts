import { z } from 'zod';
import { appJson, attemptJson, installationJson } from '../json/app.js';
import { timestamp } from '../json/fields.js';
import { repositoryJson } from '../json/repository.js';
import type { Installation, RepositoryRecord } from '../model/records.js';
import { grants } from '../model/tokens.js';
import { found, Refusal } from '../refusal.js';
import type { Attempt } from '../webhooks/deliveries.js';
import { requireApp, requireToken } from './access.js';
import { type Answer, type Call, decode, type Endpoints } from './endpoint.js';
import { listAnswer, pageAfter, pageOf } from './paging.js';

const tokenRequest = z.object({
  repositories: z.array(z.string()).default([]),
  repository_ids: z.array(z.int()).default([]),
  permissions: z.record(z.string(), z.enum(['read', 'write'])).default({}),
});
const deliveryQuery = z.object({ status: z.enum(['success', 'failure']).optional() });

export const appEndpoints: Endpoints = {
  'GET /app': (call) => {
    requireApp(call);
    return { body: { ...appJson(call.model), installations_count: call.model.installations.size } };
  },

  'GET /apps/:slug': ({ model, caller, param }) => {
    const isShown = param('slug') === model.app.slug && (model.app.privateTo === null || caller.kind !== 'anonymous');
    return { body: found(isShown ? appJson(model) : null) };
  },

  'GET /app/installations': (call) => {
    requireApp(call);
    const { model } = call;
    return listAnswer(pageOf(call, [...model.installations.values()]), (item) => installationJson(model, item));
  },

  'GET /app/installations/:id': (call) => ({ body: installationJson(call.model, installationInPath(call)) }),

  'GET /repos/:owner/:repo/installation': (call) => {
    requireApp(call);
    const { model, param } = call;
    const repository = found(model.repository(param('owner'), param('repo')));
    return { body: installationJson(model, found(model.installationOn(repository))) };
  },

  'POST /app/installations/:id/access_tokens': (call) => {
    const { model } = call;
    const installation = installationInPath(call);
    const wanted = decode(tokenRequest, call.body);
    const narrowed = Object.entries(wanted.permissions);
    if (!narrowed.every(([name, level]) => grants(model.app.permissions, name, level))) {
      throw new Refusal(422, 'The permissions requested are not granted to this installation.');
    }
    const repositories = chosenRepositories(installation, [...wanted.repositories, ...wanted.repository_ids]);
    const token = model.tokens.issue(model.app.id, {
      installation,
      repositories,
      permissions: narrowed.length > 0 ? { metadata: 'read', ...wanted.permissions } : model.app.permissions,
    });
    const body = {
      token: token.value,
      expires_at: timestamp(token.expiresAt),
      permissions: token.permissions,
      repository_selection: 'selected',
      repositories: repositories?.map((repository) => repositoryJson(model, repository)),
    };
    return { status: 201, body };
  },

  'DELETE /installation/token': (call) => {
    call.model.tokens.revoke(requireToken(call));
    return { status: 204 };
  },

  'GET /installation/repositories': (call) => {
    const { model } = call;
    const token = requireToken(call);
    const all = [...token.installation.repositories].filter((repository) => model.tokens.covers(token, repository));
    return repositoryList(call, all);
  },

  'GET /app/hook/config': (call) => {
    requireApp(call);
    return { body: { url: found(call.model.deliveries.url), content_type: 'json', secret: '********' } };
  },

  // The playground has one App, which takes on the manifest's settings.
  'POST /app-manifests/:code/conversions': ({ model, param }) => {
    const { app, deliveries, userGrants } = model;
    const manifest = found(model.manifests.get(param('code')));
    model.manifests.delete(param('code'));
    Object.assign(app, { permissions: manifest.default_permissions, events: manifest.default_events });
    app.privateTo = manifest.public ? null : manifest.owner;
    deliveries.url = manifest.hook_attributes?.url ?? null;
    userGrants.callbackUrl = manifest.callback_urls[0] ?? null;
    const client = { client_id: userGrants.clientId, client_secret: userGrants.clientSecret };
    const secrets = { pem: app.privateKey, webhook_secret: deliveries.url && deliveries.secret };
    return { status: 201, body: { ...appJson(model), ...client, ...secrets } };
  },

  'GET /app/hook/deliveries': (call) => {
    requireApp(call);
    const { status } = decode(deliveryQuery, call.query);
    // As GitHub describes it, `failure` leaves out the deliveries that nobody answered.
    const [lowest, highest] = status ? { success: [200, 399], failure: [400, 599] }[status] : [];
    const matches = ({ statusCode }: Attempt): boolean => statusCode >= (lowest ?? 0) && statusCode <= (highest ?? 999);
    return listAnswer(pageAfter(call, call.model.deliveries.attempts.filter(matches).reverse(), 'cursor'), attemptJson);
  },

  'GET /app/hook/deliveries/:id': (call) => {
    const attempt = attemptInPath(call);
    const request = { headers: attempt.headers, payload: JSON.parse(attempt.body) };
    return { body: { ...attemptJson(attempt), url: attempt.url ?? '', request, response: attempt.response } };
  },

  'POST /app/hook/deliveries/:id/attempts': (call) => {
    void call.model.deliveries.redeliver(attemptInPath(call).guid);
    return { status: 202, body: {} };
  },
};

export function repositoryList(call: Call, all: RepositoryRecord[]): Answer {
  const { items, headers } = pageOf(call, all);
  const repositories = items.map((repository) => repositoryJson(call.model, repository));
  return { headers, body: { total_count: all.length, repository_selection: 'selected', repositories } };
}

function installationInPath(call: Call): Installation {
  requireApp(call);
  return found([...call.model.installations.values()].find(({ id }) => String(id) === call.param('id')));
}

function attemptInPath(call: Call): Attempt {
  requireApp(call);
  return found(call.model.deliveries.attempts.find(({ id }) => id === call.param('id')));
}

function chosenRepositories(installation: Installation, keys: (string | number)[]): RepositoryRecord[] | null {
  if (keys.length === 0) return null;
  const chosen = keys.map((key) => {
    const isMeant = ({ id, name }: RepositoryRecord): boolean =>
      typeof key === 'number' ? id === key : name.toLowerCase() === key.toLowerCase();
    const repository = [...installation.repositories].find(isMeant);
    if (!repository)
      throw new Refusal(422, `The repository ${key} does not exist or is not accessible to the installation.`);
    return repository;
  });
  return [...new Set(chosen)];
}
