import { z } from 'zod';
import { appJson, attemptJson, installationJson } from '../json/app.js';
import { timestamp } from '../json/fields.js';
import { repositoryJson } from '../json/repository.js';
import { found, Refusal } from '../refusal.js';
import type { Attempt } from '../webhooks/deliveries.js';
import type { Installation, RepositoryRecord } from '../world/records.js';
import { grants } from '../world/tokens.js';
import { requireApp, requireToken } from './access.js';
import { type Call, decode, type Endpoints } from './endpoint.js';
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
    return { body: { ...appJson(call.world), installations_count: call.world.installations.size } };
  },

  'GET /apps/:slug': ({ world, caller, param }) => {
    const isShown = param('slug') === world.app.slug && (world.app.privateTo === null || caller.kind !== 'anonymous');
    return { body: found(isShown ? appJson(world) : null) };
  },

  'GET /app/installations': (call) => {
    requireApp(call);
    const { world } = call;
    return listAnswer(pageOf(call, [...world.installations.values()]), (item) => installationJson(world, item));
  },

  'GET /app/installations/:id': (call) => ({ body: installationJson(call.world, installationInPath(call)) }),

  'GET /repos/:owner/:repo/installation': (call) => {
    requireApp(call);
    const { world, param } = call;
    const repository = found(world.repository(param('owner'), param('repo')));
    return { body: installationJson(world, found(world.installationOn(repository))) };
  },

  'POST /app/installations/:id/access_tokens': (call) => {
    const { world } = call;
    const installation = installationInPath(call);
    const wanted = decode(tokenRequest, call.body);
    const narrowed = Object.entries(wanted.permissions);
    if (!narrowed.every(([name, level]) => grants(world.app.permissions, name, level))) {
      throw new Refusal(422, 'The permissions requested are not granted to this installation.');
    }
    const repositories = chosenRepositories(installation, [...wanted.repositories, ...wanted.repository_ids]);
    const token = world.tokens.issue(world.app.id, {
      installation,
      repositories,
      permissions: narrowed.length > 0 ? { metadata: 'read', ...wanted.permissions } : world.app.permissions,
    });
    const body = {
      token: token.value,
      expires_at: timestamp(token.expiresAt),
      permissions: token.permissions,
      repository_selection: 'selected',
      repositories: repositories?.map((repository) => repositoryJson(world, repository)),
    };
    return { status: 201, body };
  },

  'GET /installation/repositories': (call) => {
    const { world } = call;
    const token = requireToken(call);
    const all = [...token.installation.repositories].filter((repository) => world.tokens.covers(token, repository));
    const { items, headers } = pageOf(call, all);
    const repositories = items.map((repository) => repositoryJson(world, repository));
    return { headers, body: { total_count: all.length, repository_selection: 'selected', repositories } };
  },

  'GET /app/hook/config': (call) => {
    requireApp(call);
    return { body: { url: found(call.world.deliveries.url), content_type: 'json', secret: '********' } };
  },

  // The playground has one App, which takes on the manifest's settings.
  'POST /app-manifests/:code/conversions': ({ world, param }) => {
    const { app, deliveries, userGrants } = world;
    const manifest = found(world.manifests.get(param('code')));
    world.manifests.delete(param('code'));
    Object.assign(app, { permissions: manifest.default_permissions, events: manifest.default_events });
    app.privateTo = manifest.public ? null : manifest.owner;
    deliveries.url = manifest.hook_attributes?.url ?? null;
    userGrants.callbackUrl = manifest.callback_urls[0] ?? null;
    const client = { client_id: userGrants.clientId, client_secret: userGrants.clientSecret };
    const secrets = { pem: app.privateKey, webhook_secret: deliveries.url && deliveries.secret };
    return { status: 201, body: { ...appJson(world), ...client, ...secrets } };
  },

  'GET /app/hook/deliveries': (call) => {
    requireApp(call);
    const { status } = decode(deliveryQuery, call.query);
    // As GitHub describes it, `failure` leaves out the deliveries that nobody answered.
    const [lowest, highest] = status ? { success: [200, 399], failure: [400, 599] }[status] : [];
    const matches = ({ statusCode }: Attempt): boolean => statusCode >= (lowest ?? 0) && statusCode <= (highest ?? 999);
    return listAnswer(pageAfter(call, call.world.deliveries.attempts.filter(matches).reverse(), 'cursor'), attemptJson);
  },

  'GET /app/hook/deliveries/:id': (call) => {
    const attempt = attemptInPath(call);
    const request = { headers: attempt.headers, payload: JSON.parse(attempt.body) };
    return { body: { ...attemptJson(attempt), url: attempt.url ?? '', request, response: attempt.response } };
  },

  'POST /app/hook/deliveries/:id/attempts': (call) => {
    void call.world.deliveries.redeliver(attemptInPath(call).guid);
    return { status: 202, body: {} };
  },
};

function installationInPath(call: Call): Installation {
  requireApp(call);
  return found([...call.world.installations.values()].find(({ id }) => String(id) === call.param('id')));
}

function attemptInPath(call: Call): Attempt {
  requireApp(call);
  return found(call.world.deliveries.attempts.find(({ id }) => id === call.param('id')));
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
