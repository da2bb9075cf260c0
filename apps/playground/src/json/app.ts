import type { Model } from '../model/model.js';
import type { Account, Installation } from '../model/records.js';
import type { Attempt } from '../webhooks/deliveries.js';
import { accountJson } from './account.js';
import { type Json, nodeId, timestamp } from './fields.js';

export function appJson(model: Model): Json {
  const { app } = model;
  return {
    id: app.id,
    node_id: nodeId('Integration', app.id),
    slug: app.slug,
    name: app.slug,
    description: null,
    owner: accountJson(model, app.bot),
    external_url: model.url,
    html_url: `${model.url}/apps/${app.slug}`,
    permissions: app.permissions,
    events: model.app.events,
    created_at: timestamp(app.createdAt),
    updated_at: timestamp(app.createdAt),
  };
}

export function performedViaJson(model: Model, actor: Account): Json {
  return { performed_via_github_app: actor === model.app.bot ? appJson(model) : null };
}

export function installationJson(model: Model, installation: Installation): Json {
  return {
    id: installation.id,
    app_id: model.app.id,
    app_slug: model.app.slug,
    account: accountJson(model, installation.account),
    target_id: installation.account.id,
    target_type: installation.account.type,
    repository_selection: 'selected',
    permissions: model.app.permissions,
    events: model.app.events,
    single_file_name: null,
    suspended_by: null,
    suspended_at: null,
    access_tokens_url: `${model.apiUrl}/app/installations/${installation.id}/access_tokens`,
    repositories_url: `${model.apiUrl}/installation/repositories`,
    html_url: `${model.url}/settings/installations/${installation.id}`,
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
