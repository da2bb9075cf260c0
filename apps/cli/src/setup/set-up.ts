import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from '@perfbot/contracts';
import { gitea } from '@perfbot/forge/gitea';
import { type CreatedApp, github, manifestOf, redeemManifest } from '@perfbot/forge/github';
import { z } from 'zod';
import type { Environment } from '../settings/environment.js';
import { httpUrl } from '../settings/setting-kinds.js';
import { readSettingsFile, settingsPathOf } from '../settings/settings-file.js';
import { reachOf } from './reach.js';
import { readFlags } from './read-flags.js';
import { checkWritable, saveSettings } from './save-settings.js';
import { throughBrowser } from './through-browser.js';

const MAX_APP_NAME = 34;

const account = z.string().regex(/^[\w-]{1,39}$/, 'expected a name such as acme');
const flagsSchema = z.object({
  org: account.optional(),
  user: account.optional(),
  publicUrl: httpUrl.optional(),
  githubUrl: httpUrl,
  teams: z.boolean().default(false),
  private: z.boolean().default(false),
  port: z.coerce.number('expected a port').int().min(0).max(65_535),
});

export async function setUp(given: unknown, env: Environment): Promise<void> {
  const { org, user, publicUrl, githubUrl, teams, private: isPrivate, port } = readFlags(flagsSchema, given);
  const owner = org ?? user;
  if (!owner) throw new InputError('Name whose repositories to serve, with --org NAME or --user NAME.');
  const path = settingsPathOf(env);
  const keyPath = join(dirname(path), 'app.pem');
  await checkFree(path, keyPath);
  const reach = reachOf(publicUrl, await readSettingsFile(path), env);

  const { hostname, origin } = new URL(githubUrl);
  const isCloud = hostname === 'github.com' || hostname.endsWith('.ghe.com');
  const apiUrl = isCloud ? `https://api.${hostname}` : `${origin}/api/v3`;
  const app = {
    name: `perfbot-${owner}`.slice(0, MAX_APP_NAME),
    homepage: `${origin}/${owner}`,
    publicUrl: reach.hasWebhooks ? reach.url : null,
    callbackUrl: `${reach.url}/sign-in/callback`,
    readsTeams: teams || org !== undefined,
    // Accounts on ghe.com are managed by their enterprise, and can own no public App.
    isPublic: !isPrivate && !hostname.endsWith('.ghe.com'),
  };

  async function save({ id, pem, webhook_secret, client_id, client_secret }: CreatedApp): Promise<void> {
    const settings = {
      PERFBOT_GITHUB_API_URL: apiUrl,
      PERFBOT_APP_ID: id,
      PERFBOT_PRIVATE_KEY_FILE: keyPath,
      PERFBOT_WEBHOOK_SECRET: webhook_secret ?? randomBytes(32).toString('hex'),
      PERFBOT_OWNERS: owner,
      ...reach.settings,
      PERFBOT_CLIENT_ID: client_id,
      PERFBOT_CLIENT_SECRET: client_secret,
    };
    await writeFile(keyPath, pem, { mode: 0o600, flag: 'wx' });
    await saveSettings(path, settings);
  }

  const installUrl = await throughBrowser({
    port,
    formUrl: `${origin}${org ? `/organizations/${org}` : ''}/settings/apps/new`,
    manifestFor: (redirectUrl) => manifestOf({ ...app, redirectUrl }),
    async redeem(code) {
      const created = await redeemManifest(apiUrl, code, new AbortController().signal);
      await save(created);
      return `${created.html_url}/installations/new`;
    },
  });
  console.log(`
The App is made. Its settings are in ${path}, and its key is beside them.

1. Install it on your repositories: ${installUrl}
2. perfbot serve
3. perfbot doctor`);
}

/** Before the App is made, since GitHub gives its key only once. A file that serves only Gitea so far is added to. */
async function checkFree(path: string, keyPath: string): Promise<void> {
  const saved = await readSettingsFile(path);
  const isGiteas = gitea.isConfigured(saved) && !github.isConfigured(saved);
  const taken = [...(isGiteas ? [] : [path]), keyPath].find((one) => existsSync(one));
  if (taken)
    throw new InputError(`${taken} is there already. Move it away, or name another place in PERFBOT_SETTINGS.`);
  await checkWritable(path);
}
