import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { access, constants, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from '@perfbot/contracts';
import { type CreatedApp, manifestOf, redeemManifest } from '@perfbot/forge/github';
import { z } from 'zod';
import type { Environment } from '../settings/environment.js';
import { httpUrl } from '../settings/setting-kinds.js';
import { settingsPathOf } from '../settings/settings-file.js';
import { throughBrowser } from './through-browser.js';

const POLL_SECONDS = 30;
const DEFAULT_PORT = 3000;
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
  const { org, user, publicUrl = null, githubUrl, teams, private: isPrivate, port } = readFlags(given);
  const owner = org ?? user;
  if (!owner) throw new InputError('Name whose repositories to serve, with --org NAME or --user NAME.');
  const path = settingsPathOf(env);
  const keyPath = join(dirname(path), 'app.pem');
  await checkFree([path, keyPath]);

  const { hostname, origin } = new URL(githubUrl);
  const isCloud = hostname === 'github.com' || hostname.endsWith('.ghe.com');
  const apiUrl = isCloud ? `https://api.${hostname}` : `${origin}/api/v3`;
  const app = {
    name: `perfbot-${owner}`.slice(0, MAX_APP_NAME),
    homepage: `${origin}/${owner}`,
    publicUrl,
    callbackUrl: `${publicUrl ?? `http://127.0.0.1:${env.PERFBOT_PORT || DEFAULT_PORT}`}/sign-in/callback`,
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
      ...(publicUrl === null ? { PERFBOT_POLL_SECONDS: POLL_SECONDS } : { PERFBOT_PUBLIC_URL: publicUrl }),
      PERFBOT_CLIENT_ID: client_id,
      PERFBOT_CLIENT_SECRET: client_secret,
    };
    const quoted = (value: unknown): unknown => (/[\s#]/.test(String(value)) ? `'${value}'` : value);
    const lines = Object.entries(settings).map(([name, value]) => `${name}=${quoted(value)}\n`);
    await writeFile(keyPath, pem, { mode: 0o600, flag: 'wx' });
    await writeFile(path, lines.join(''), { mode: 0o600, flag: 'wx' });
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

function readFlags(given: unknown): z.infer<typeof flagsSchema> {
  const { data, error } = flagsSchema.safeParse(given);
  if (data) return data;
  const flagOf = (key: unknown): string => String(key).replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
  throw new InputError(error.issues.map(({ path, message }) => `--${flagOf(path[0])}: ${message}.`).join('\n'));
}

/** Before the App is made, since GitHub gives its key only once. */
async function checkFree(paths: [string, string]): Promise<void> {
  const taken = paths.find((path) => existsSync(path));
  if (taken)
    throw new InputError(`${taken} is there already. Move it away, or name another place in PERFBOT_SETTINGS.`);
  const folder = dirname(paths[0]);
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new InputError(`Can't write to ${folder}: ${(error as Error).message}`);
  }
}
