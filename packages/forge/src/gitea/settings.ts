import { resolve } from 'node:path';
import { httpUrl, listOf } from '@perfbot/contracts/settings';
import { z } from 'zod';
import { people, repository } from '../common/setting-kinds.js';
import type { ForgeSettings } from '../forge.js';

export interface GiteaSettings extends ForgeSettings {
  /** Of its front page. */
  url: string;
  /** What the pages call it. */
  name: string;
  token: string;
  signIn?: { clientId: string; clientSecret: string };
}

export const ownerSchema = z.string().regex(/^\w[\w.-]*$/, 'expected the name of a user or an organisation');
export const tokenSchema = z
  .string()
  .trim()
  .regex(/^[\da-f]{40}$/, 'expected an access token, of 40 hexadecimal digits');
/** People often copy the API's. */
export const urlSchema = httpUrl.transform((url) => url.replace(/\/api\/(v1|swagger)$/, ''));

export const settingsSchema: z.ZodType<GiteaSettings> = z
  .object({
    PERFBOT_GITEA_URL: urlSchema,
    PERFBOT_GITEA_NAME: z.string().max(40).default('Gitea'),
    PERFBOT_GITEA_TOKEN: tokenSchema,
    PERFBOT_GITEA_OWNERS: listOf(ownerSchema).refine((owners) => owners.length > 0, 'names nobody'),
    PERFBOT_GITEA_WEBHOOK_SECRET: z.string(),
    PERFBOT_GITEA_OLD_WEBHOOK_SECRET: z.string().optional(),
    PERFBOT_GITEA_CLIENT_ID: z.string().optional(),
    PERFBOT_GITEA_CLIENT_SECRET: z.string().optional(),
    PERFBOT_GITEA_ALLOW: people,
    PERFBOT_GITEA_DENY: people,
    PERFBOT_GITEA_CONFIG_DIR: z.string().optional(),
    PERFBOT_GITEA_TRACKING_REPOSITORY: repository.optional(),
  })
  .transform(({ PERFBOT_GITEA_CLIENT_ID: clientId, PERFBOT_GITEA_CLIENT_SECRET: clientSecret, ...read }, context) => {
    if (!clientId !== !clientSecret)
      context.addIssue('Signing in needs both PERFBOT_GITEA_CLIENT_ID and PERFBOT_GITEA_CLIENT_SECRET.');
    return {
      forge: 'gitea',
      url: read.PERFBOT_GITEA_URL,
      name: read.PERFBOT_GITEA_NAME,
      token: read.PERFBOT_GITEA_TOKEN,
      owners: read.PERFBOT_GITEA_OWNERS,
      webhookSecrets: [read.PERFBOT_GITEA_WEBHOOK_SECRET, read.PERFBOT_GITEA_OLD_WEBHOOK_SECRET ?? []].flat(),
      signIn: clientId && clientSecret ? { clientId, clientSecret } : undefined,
      allow: read.PERFBOT_GITEA_ALLOW,
      deny: read.PERFBOT_GITEA_DENY,
      configDir: read.PERFBOT_GITEA_CONFIG_DIR && resolve(read.PERFBOT_GITEA_CONFIG_DIR),
      trackingRepository: read.PERFBOT_GITEA_TRACKING_REPOSITORY,
    };
  });
