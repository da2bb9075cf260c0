import type { ForgeKind } from '../forge.js';
import { isBot } from './events.js';
import { Gitea } from './gitea.js';
import { type GiteaSettings, settingsSchema } from './settings.js';
import { openWebhook } from './webhook.js';

export { inspectGitea, installSignIn, installWebhooks } from './installation.js';
export { type GiteaSettings, ownerSchema, settingsSchema, tokenSchema, urlSchema } from './settings.js';

/** Forgejo is the same kind, under its own name. */
export const gitea = {
  key: 'gitea',
  number: 1,
  name: 'Gitea',
  webhookPath: '/webhook/gitea',
  callbackPath: '/sign-in/gitea/callback',
  secretVariable: 'PERFBOT_GITEA_WEBHOOK_SECRET',
  howToServe: "The bot's account must administer it, and its owner be in PERFBOT_GITEA_OWNERS.",
  commitUrl: ({ url }, commit) => `${url}/commit/${commit}`,
  compareUrl: ({ url }, base, head) => `${url}/compare/${base}...${head}`,
  pullUrl: ({ url }, number) => `${url}/pulls/${number}`,
  isBot,
  openWebhook,
  isConfigured: (env) => Boolean(env.PERFBOT_GITEA_URL),
  settingsSchema: () => settingsSchema,
  connect: (settings: GiteaSettings, signal): Gitea => new Gitea({ ...gitea, name: settings.name }, settings, signal),
} satisfies ForgeKind;
