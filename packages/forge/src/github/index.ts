import type { ForgeKind } from '../forge.js';
import { GitHubApp } from './github-app.js';
import { GitHubToken } from './github-token.js';
import { isBot } from './schemas.js';
import { type GitHubSettings, settingsSchema } from './settings.js';
import { openWebhook } from './webhook.js';

export { IdTokens } from './id-tokens.js';
export { type CreatedApp, manifestOf, redeemManifest } from './manifest.js';
export { type Artifact, type ThreadComment, WorkflowClient } from './workflow-client.js';
export { WorkflowRuns } from './workflow-runs.js';
export type { GitHubSettings };

export const github: ForgeKind = {
  key: 'github',
  number: 0,
  name: 'GitHub',
  webhookPath: '/webhook',
  callbackPath: '/sign-in/callback',
  secretVariable: 'PERFBOT_WEBHOOK_SECRET',
  howToServe: 'The App must be installed there, and its owner in PERFBOT_OWNERS.',
  commitUrl: ({ url }, commit) => `${url}/commit/${commit}`,
  compareUrl: ({ url }, base, head) => `${url}/compare/${base}...${head}`,
  pullUrl: ({ url }, number) => `${url}/pull/${number}`,
  isBot,
  openWebhook,
  isConfigured: (env) => Boolean(env.PERFBOT_APP_ID || env.PERFBOT_TOKEN),
  settingsSchema,
  connect(settings: GitHubSettings, signal, warn) {
    return 'token' in settings ? new GitHubToken(this, settings, signal) : new GitHubApp(this, settings, signal, warn);
  },
};
