import { createPrivateKey } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { count, httpUrl, listOf } from '@perfbot/contracts/settings';
import { z } from 'zod';
import { people, repository } from '../common/setting-kinds.js';
import type { ForgeSettings } from '../forge.js';

export interface CommonSettings extends ForgeSettings {
  /** `https://api.github.com`, or `https://HOST/api/v3` for GitHub Enterprise Server. */
  apiUrl: string;
  /** Without it nobody can sign in, so that private repositories are in no list. */
  signIn?: { clientId: string; clientSecret: string };
}
export type AppSettings = CommonSettings & { appId: number; privateKey: string };
/** `fetchToken` is for workers, which must never get a token that can write. Only private repositories need it. */
export type TokenSettings = CommonSettings & {
  token: string;
  fetchToken?: string;
  repositories: z.infer<typeof repository>[];
};
export type GitHubSettings = AppSettings | TokenSettings;

const commonSchema = z
  .object({
    PERFBOT_WEBHOOK_SECRET: z.string(),
    PERFBOT_OLD_WEBHOOK_SECRET: z.string().optional(),
    PERFBOT_GITHUB_API_URL: httpUrl.default('https://api.github.com'),
    PERFBOT_CLIENT_ID: z.string().optional(),
    PERFBOT_CLIENT_SECRET: z.string().optional(),
    PERFBOT_ALLOW: people,
    PERFBOT_DENY: people,
    PERFBOT_CONFIG_DIR: z.string().optional(),
    PERFBOT_TRACKING_REPOSITORY: repository.optional(),
  })
  .transform(({ PERFBOT_CLIENT_ID: clientId, PERFBOT_CLIENT_SECRET: clientSecret, ...read }, context) => {
    if (!clientId !== !clientSecret) {
      const missing = clientId ? 'PERFBOT_CLIENT_SECRET' : 'PERFBOT_CLIENT_ID';
      context.addIssue(`${missing} is not set. Signing in needs both the App's client id and its client secret.`);
    }
    return {
      forge: 'github',
      apiUrl: read.PERFBOT_GITHUB_API_URL,
      webhookSecrets: [read.PERFBOT_WEBHOOK_SECRET, read.PERFBOT_OLD_WEBHOOK_SECRET].filter((one) => one !== undefined),
      signIn: clientId && clientSecret ? { clientId, clientSecret } : undefined,
      allow: read.PERFBOT_ALLOW,
      deny: read.PERFBOT_DENY,
      configDir: read.PERFBOT_CONFIG_DIR && resolve(read.PERFBOT_CONFIG_DIR),
      trackingRepository: read.PERFBOT_TRACKING_REPOSITORY,
    };
  });

const owner = z.string().regex(/^([\w-]+|\*)$/, 'expected names of users or organisations, or *');

const appSchema = z
  .object({
    PERFBOT_APP_ID: count,
    PERFBOT_PRIVATE_KEY_FILE: z.string().transform(readPrivateKey),
    PERFBOT_OWNERS: listOf(owner).refine((owners) => owners.length > 0, 'names nobody'),
  })
  .transform((read) => ({
    appId: read.PERFBOT_APP_ID,
    privateKey: read.PERFBOT_PRIVATE_KEY_FILE,
    owners: read.PERFBOT_OWNERS,
  }));

const tokenSchema = z
  .object({
    PERFBOT_TOKEN: z.string(),
    PERFBOT_FETCH_TOKEN: z.string().optional(),
    PERFBOT_REPOSITORIES: listOf(repository).refine((all) => all.length > 0, 'names none'),
    PERFBOT_APP_ID: z.undefined('is for an App, and PERFBOT_TOKEN is set. Keep one of the two.').optional(),
  })
  .transform(
    ({ PERFBOT_TOKEN: token, PERFBOT_FETCH_TOKEN: fetchToken, PERFBOT_REPOSITORIES: repositories }, context) => {
      if (fetchToken === token)
        context.addIssue('PERFBOT_FETCH_TOKEN goes to workers, so it must be another token, which can only read.');
      return { token, fetchToken, repositories, owners: repositories.map(({ owner }) => owner) };
    },
  );

export function settingsSchema(env: Record<string, string | undefined>): z.ZodType<GitHubSettings> {
  return env.PERFBOT_TOKEN ? tokenSchema.and(commonSchema) : appSchema.and(commonSchema);
}

function readPrivateKey(path: string, context: z.RefinementCtx): string {
  try {
    const key = createPrivateKey(readFileSync(path));
    if (key.asymmetricKeyType !== 'rsa') throw new Error('Not RSA');
    return String(key.export({ type: 'pkcs8', format: 'pem' }));
  } catch (error) {
    // A path that can't be read is not shown: the setting may hold the key itself by mistake.
    const { code, syscall } = error as NodeJS.ErrnoException;
    context.addIssue(
      syscall ? `can't read that file (${code}).` : `${path} is not an RSA private key, such as GitHub gives an App.`,
    );
    return z.NEVER;
  }
}
