import type { Attempt } from '../webhooks/deliveries.js';
import type { Account, Installation } from '../world/records.js';
import type { World } from '../world/world.js';
import { accountJson } from './account.js';
import { type Json, nodeId, timestamp } from './fields.js';

export function appJson(world: World): Json {
  const { app } = world;
  return {
    id: app.id,
    node_id: nodeId('Integration', app.id),
    slug: app.slug,
    name: app.slug,
    description: null,
    owner: accountJson(world, app.bot),
    external_url: world.url,
    html_url: `${world.url}/apps/${app.slug}`,
    permissions: app.permissions,
    events: world.app.events,
    created_at: timestamp(app.createdAt),
    updated_at: timestamp(app.createdAt),
  };
}

export function performedViaJson(world: World, actor: Account): Json {
  return { performed_via_github_app: actor === world.app.bot ? appJson(world) : null };
}

export function installationJson(world: World, installation: Installation): Json {
  return {
    id: installation.id,
    app_id: world.app.id,
    app_slug: world.app.slug,
    account: accountJson(world, installation.account),
    target_id: installation.account.id,
    target_type: installation.account.type,
    repository_selection: 'selected',
    permissions: world.app.permissions,
    events: world.app.events,
    single_file_name: null,
    suspended_by: null,
    suspended_at: null,
    access_tokens_url: `${world.apiUrl}/app/installations/${installation.id}/access_tokens`,
    repositories_url: `${world.apiUrl}/installation/repositories`,
    html_url: `${world.url}/settings/installations/${installation.id}`,
    created_at: timestamp(installation.createdAt),
    updated_at: timestamp(installation.createdAt),
  };
}

export function attemptJson(attempt: Attempt): Json {
  return {
    id: BigInt(attempt.id),
    guid: attempt.guid,
    delivered_at: timestamp(attempt.deliveredAt),
    redelivery: attempt.redelivery,
    duration: attempt.seconds,
    status: attempt.status,
    status_code: attempt.statusCode,
    event: attempt.event,
    action: attempt.action,
    installation_id: attempt.installationId,
    repository_id: attempt.repositoryId,
    throttled_at: null,
  };
}
