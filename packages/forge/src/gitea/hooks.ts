import { z } from 'zod';
import { idSchema } from '../common/schemas.js';
import { orNull } from '../common/status-error.js';
import { fullName, remoteIdOf } from '../model.js';
import { all, type Connection, type Fields } from './connection.js';
import type { Found } from './repositories.js';
import { secretFor } from './webhook.js';

/** Gitea adds labels, assignees and the like to these, unless it is told `_only`. */
const GROUPS = ['issues', 'pull_request'];
/** As a webhook lists them. */
const EVENTS = [...GROUPS, 'issue_comment', 'pull_request_comment', 'pull_request_review', 'pull_request_sync', 'push'];

const hookSchema = idSchema.extend({
  active: z.boolean(),
  events: z.array(z.string()),
  branch_filter: z.string().optional(),
  config: z.object({ url: z.string(), content_type: z.string() }),
});
type Hook = z.infer<typeof hookSchema>;

/** An organisation or a repository, with its webhooks to this server. */
export interface HookPlace {
  name: string;
  path: string;
  fields: Fields;
  secretOf(serverSecret: string): string;
  hooks: Hook[];
}

/** One webhook serves a whole organisation, if the bot is among its owners. Otherwise each repository needs its own. */
export async function findHookPlaces(
  connection: Connection,
  account: { id: number; owner: string },
  repositories: Found[],
  urls: string[],
): Promise<HookPlace[]> {
  async function read(place: Omit<HookPlace, 'hooks'>): Promise<HookPlace> {
    const hooks = await all(connection.list(`GET ${place.path}`, place.fields, hookSchema));
    return { ...place, hooks: hooks.filter(({ config }) => urls.includes(config.url)) };
  }
  const organisation = read({
    name: account.owner,
    path: '/orgs/{org}/hooks',
    fields: { org: account.owner },
    secretOf: (secret) => secretFor(secret, 'owner', remoteIdOf(account.id)),
  });
  const whole = await orNull(organisation, 403, 404);
  if (whole) return [whole];
  const places: HookPlace[] = [];
  for (const { repository } of repositories.filter(({ admin }) => admin)) {
    const place = await read({
      name: fullName(repository),
      path: '/repos/{owner}/{repo}/hooks',
      fields: { owner: repository.owner, repo: repository.name },
      secretOf: (secret) => secretFor(secret, 'repository', remoteIdOf(repository.id)),
    });
    places.push(place);
  }
  return places;
}

/** The API can't change a webhook's secret, so a new one takes the place of any that is there. */
export async function installHook(connection: Connection, place: HookPlace, url: string, secret: string) {
  await connection.send(`POST ${place.path}`, {
    ...place.fields,
    type: 'gitea',
    active: true,
    events: EVENTS.map((event) => (GROUPS.includes(event) ? `${event}_only` : event)),
    config: { url, content_type: 'json', secret: place.secretOf(secret) },
  });
  for (const { id } of place.hooks) await connection.send(`DELETE ${place.path}/{id}`, { ...place.fields, id });
}

export function isSound({ active, events, config, branch_filter = '' }: Hook): boolean {
  // Forgejo lists the three kinds of review one by one.
  const sent = events.map((event) => event.replace('review_comment', 'review'));
  const hasAll = EVENTS.every((event) => sent.includes(event));
  return active && hasAll && config.content_type === 'json' && ['', '*'].includes(branch_filter);
}
