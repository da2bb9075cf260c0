import { randomBytes } from 'node:crypto';
import { InputError } from '@perfbot/contracts';
import { FORGES, ForgeError, isSameName } from '@perfbot/forge';
import {
  gitea,
  inspectGitea,
  installSignIn,
  installWebhooks,
  ownerSchema,
  settingsSchema,
  tokenSchema,
  urlSchema,
} from '@perfbot/forge/gitea';
import { z } from 'zod';
import { spellControls } from '../read/render-reading.js';
import { type Environment, readEnvironment } from '../settings/environment.js';
import { httpUrl } from '../settings/setting-kinds.js';
import { readSettingsFile, settingsPathOf } from '../settings/settings-file.js';
import { askSecret } from './ask-secret.js';
import { reachOf } from './reach.js';
import { readFlags } from './read-flags.js';
import { checkWritable, saveSettings } from './save-settings.js';

const SCOPES = 'the scopes issue, organization, repository and user, each to read and write';

const { signal } = new AbortController();

const flagsSchema = z.object({
  gitea: urlSchema,
  org: ownerSchema.optional(),
  user: ownerSchema.optional(),
  publicUrl: httpUrl.optional(),
});

/** It can be run again: to add an owner, to change the token or the server's address, or to mend a webhook. */
export async function setUpGitea(given: unknown, env: Environment): Promise<void> {
  const flags = readFlags(flagsSchema, given);
  try {
    await connect(flags, env);
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    const remedy = isOfToken(error) ? `The token must be one of ${flags.gitea}, with ${SCOPES}.` : 'Check --gitea.';
    throw new InputError(`${spellControls(error.message)}\n${remedy}`);
  }
}

async function connect({ gitea: url, org, user, publicUrl }: z.infer<typeof flagsSchema>, env: Environment) {
  const path = settingsPathOf(env);
  await checkWritable(path);
  const saved = await readSettingsFile(path);
  const savedUrl = urlSchema.safeParse(saved.PERFBOT_GITEA_URL).data ?? url;
  // Its token must not go to another host, and ids in the database would mean other repositories there.
  if (savedUrl !== url)
    throw new InputError(
      `${path} serves ${savedUrl}, and a server can serve one Gitea. If it has moved, change that file.`,
    );
  const named = org ?? user;
  const { token, name, login, owners: administered } = await findAccount(url, named, env, saved);
  const owners = chooseOwners(login, administered, saved.PERFBOT_GITEA_OWNERS?.match(/[^\s,]+/g) ?? [], named);

  const reach = reachOf(publicUrl, saved, env);
  const isAlone = FORGES.every((kind) => kind === gitea || !kind.isConfigured(saved));
  const settings = {
    PERFBOT_GITEA_URL: url,
    PERFBOT_GITEA_NAME: saved.PERFBOT_GITEA_NAME || name,
    PERFBOT_GITEA_TOKEN: token,
    PERFBOT_GITEA_OWNERS: owners.join(),
    PERFBOT_GITEA_WEBHOOK_SECRET: saved.PERFBOT_GITEA_WEBHOOK_SECRET || randomBytes(32).toString('hex'),
    ...reach.settings,
    // Another forge may still need polling.
    ...(reach.hasWebhooks && isAlone && saved.PERFBOT_POLL_SECONDS && { PERFBOT_POLL_SECONDS: '' }),
  };
  const forge = gitea.connect(readEnvironment(settingsSchema, { ...saved, ...settings }), signal);
  const { clientId, clientSecret } = await installSignIn(forge, reach.url);
  await saveSettings(path, {
    ...settings,
    PERFBOT_GITEA_CLIENT_ID: clientId,
    PERFBOT_GITEA_CLIENT_SECRET: clientSecret,
  });
  const hooked = reach.hasWebhooks ? await installWebhooks(forge, reach.url, reachOf(undefined, saved, env).url) : [];

  console.log(`The bot writes on ${name} as ${login}, and serves ${owners.join(', ')}. Its settings are in ${path}.
${reach.hasWebhooks ? `Webhooks are set up for ${hooked.join(', ')}.` : 'It polls. For webhooks, add --public-url.'}

1. perfbot serve
2. perfbot doctor`);
}

/** With the token that is given, or else the saved one while that works, or else one that is asked for. */
async function findAccount(url: string, named: string | undefined, env: Environment, saved: Environment) {
  async function inspect(known: string | undefined) {
    const token = await readToken(url, known);
    return { token, ...(await inspectGitea(url, token, named, signal)) };
  }
  if (env.PERFBOT_GITEA_TOKEN || !saved.PERFBOT_GITEA_TOKEN) return inspect(env.PERFBOT_GITEA_TOKEN);
  return inspect(saved.PERFBOT_GITEA_TOKEN).catch((error: unknown) => {
    if (!isOfToken(error)) throw error;
    console.error(`The saved token won't do. ${spellControls(error.message)}`);
    return inspect(undefined);
  });
}

function isOfToken(error: unknown): error is ForgeError {
  return error instanceof ForgeError && ['unauthorized', 'forbidden'].includes(error.reason);
}

async function readToken(url: string, known: string | undefined): Promise<string> {
  const where = `Make one at ${url}/user/settings/applications, with ${SCOPES}.`;
  const text = known || (await askSecret(`The bot's account needs an access token. ${where}\nToken: `));
  const { data: token } = tokenSchema.safeParse(text);
  if (token) return token;
  const mistake = text.trim() ? 'That is no access token, which has 40 hexadecimal digits.' : 'No token was given.';
  throw new InputError(`${mistake} ${where} Give it in PERFBOT_GITEA_TOKEN, or on standard input.`);
}

/** Anyone can make the bot an administrator of their repository, so of several owners none is served unasked. */
function chooseOwners(login: string, administered: string[], served: string[], named: string | undefined): string[] {
  if (!named && served.length > 0) return served;
  const [owner, another] = administered.filter((one) => !named || isSameName(one, named));
  if (another)
    throw new InputError(`Name whose repositories to serve, with --org or --user: one of ${administered.join(', ')}.`);
  if (owner) return [...served.filter((one) => !isSameName(one, owner)), owner];
  throw new InputError(
    `${login} administers no repository${named ? ` of ${named}` : ''}. ` +
      "Add it to an organisation's team Owners, or to a user's repository as an administrator.",
  );
}
