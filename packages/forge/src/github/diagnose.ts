import { z } from 'zod';
import { type Note, OPEN_LINKS } from '../common/diagnose.js';
import { orNull } from '../common/status-error.js';
import type { Forge } from '../forge.js';
import { connectAsUser } from './client.js';
import type { Connection } from './connection.js';
import type { GitHubError } from './github-error.js';
import { grantsSchema, installationsOf } from './installations.js';
import { APP_EVENTS, APP_PERMISSIONS } from './manifest.js';
import type { AppSettings } from './settings.js';

const appSchema = z.object({
  slug: z.string(),
  html_url: z.string(),
  permissions: grantsSchema,
  events: z.array(z.string()),
});

export async function checkApp(
  connection: Connection,
  { apiUrl, owners, allow = [], deny = [], signIn }: AppSettings,
  { publicUrl, isPolling }: Parameters<Forge['diagnose']>[0],
  note: Note,
): Promise<void> {
  const { slug, html_url: url, permissions, events } = await connection.request('GET /app', {}, appSchema);
  const lacking = (granted: Record<string, string>): string[] =>
    Object.entries(APP_PERMISSIONS)
      .filter(([name, level]) => granted[name] !== level && granted[name] !== 'write')
      .map(([name, level]) => `${name}: ${level}`);

  for (const permission of lacking(permissions)) {
    const status = permission.startsWith('checks') ? 'warning' : 'failed';
    note(status, `The App lacks the permission ${permission}. Grant it in the App's settings.`);
  }
  const spare = Object.keys(permissions).filter((name) => !(name in APP_PERMISSIONS) && name !== 'members');
  if (permissions.contents === 'write') spare.push('contents: write');
  if (spare.length > 0) note('warning', `The App has more than it needs. Take away ${spare.join(', ')}.`);

  if (!isPolling) {
    const unheard = APP_EVENTS.filter((event) => !events.includes(event) && !event.startsWith('check_'));
    if (unheard.length > 0) note('failed', `Subscribe the App to these events: ${unheard.join(', ')}.`);
    const hook = await orNull(
      connection.request('GET /app/hook/config', {}, z.object({ url: z.string().nullish() })),
      404,
    );
    if (hook?.url !== `${publicUrl}/webhook`)
      note('warning', `The App's webhooks go to ${hook?.url || 'no address'}. Set that to ${publicUrl}/webhook.`);
  }

  const missing = new Set(owners.map((owner) => owner.toLowerCase()));
  const listsTeams = [...allow, ...deny].some((one) => one.includes('/'));
  for await (const { owner, isOrganization, permissions: accepted } of installationsOf(connection)) {
    if (!missing.delete(owner.toLowerCase()) && !owners.includes('*')) continue;
    missing.delete('*');
    const accept = `An owner of ${owner} must accept the App's new permissions.`;
    if (lacking(accepted).length > lacking(permissions).length) note('failed', accept);
    // Only an organisation has teams.
    if (isOrganization && !accepted.members) {
      const remedy = permissions.members ? accept : "Grant it in the App's settings.";
      const loss = `no team of ${owner} is notified of a mention, or can be allowed or denied`;
      note(listsTeams ? 'failed' : 'warning', `Without the permission members: read, ${loss}. ${remedy}`);
    }
  }

  // GitHub hides a private App from a caller with no token. It may also answer no such caller.
  const isPrivate = await connectAsUser(apiUrl, new AbortController().signal)
    .send('GET /apps/{app_slug}', { app_slug: slug })
    .then(
      () => false,
      (error: GitHubError) => error.status === 404,
    );
  const makePublic = "make it public, under Advanced in the App's settings";
  for (const owner of missing) {
    const first = isPrivate ? ` It is private, so unless ${owner} owns it, first ${makePublic}.` : '';
    note('failed', `The App is not installed for ${owner}.${first} Install it: ${url}/installations/new`);
  }
  if (!signIn) note('warning', `${OPEN_LINKS} Set PERFBOT_CLIENT_ID and PERFBOT_CLIENT_SECRET, for signing in.`);
  else if (isPrivate)
    note('warning', `The App is private, so outside collaborators can't sign in. To let them, ${makePublic}.`);
}
