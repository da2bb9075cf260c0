import { createPrivateKey } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { SERVER_DEFAULTS as DEFAULTS, type ServerOptions } from '@perfbot/server';
import { z } from 'zod';
import { dataDirOf } from './data-dir.js';
import { type Environment, readEnvironment } from './environment.js';
import { InputError } from './input-error.js';
import { httpUrl, listOf, redisAddress, target, workerToken } from './setting-kinds.js';

const count = z.coerce.number('expected a number').int('expected a whole number').positive('expected 1 or more');
const people = listOf(z.string().regex(/^@?[\w-]+(\/[\w.-]+)?$/, 'expected logins, and teams as organisation/team'))
  .transform((entries) => entries.map((entry) => entry.replace(/^@/, '')))
  .default([]);

const repository = z
  .string()
  .regex(/^[\w-]+\/[\w.-]+$/, 'expected owner/name')
  .transform((text) => ({ owner: text.slice(0, text.indexOf('/')), name: text.slice(text.indexOf('/') + 1) }));

const appSchema = z.object({
  PERFBOT_APP_ID: count,
  PERFBOT_PRIVATE_KEY_FILE: z.string(),
  PERFBOT_OWNERS: listOf(z.string().regex(/^([\w-]+|\*)$/, 'expected names of users or organisations, or *')).refine(
    (owners) => owners.length > 0,
    'names nobody',
  ),
});

const tokenSchema = z.object({
  PERFBOT_TOKEN: z.string(),
  PERFBOT_FETCH_TOKEN: z.string().optional(),
  PERFBOT_REPOSITORIES: listOf(repository).refine((all) => all.length > 0, 'names none'),
  PERFBOT_APP_ID: z.undefined('is for an App, and PERFBOT_TOKEN is set. Keep one of the two.').optional(),
});

const schema = z.object({
  PERFBOT_WEBHOOK_SECRET: z.string(),
  PERFBOT_OLD_WEBHOOK_SECRET: z.string().optional(),
  PERFBOT_PUBLIC_URL: httpUrl.optional(),
  PERFBOT_POLL_SECONDS: count.max(86_400, 'expected a day at most').optional(),
  PERFBOT_KEEP_DAYS: count.max(36_500, 'expected a century at most').default(DEFAULTS.keepDays),
  PERFBOT_KEEP_MB: count.default(DEFAULTS.keepBytes / 2 ** 20),
  PERFBOT_CLIENT_ID: z.string().optional(),
  PERFBOT_CLIENT_SECRET: z.string().optional(),
  PERFBOT_ACCESS_SECONDS: count.default(DEFAULTS.accessSeconds),
  PERFBOT_GITHUB_API_URL: httpUrl.default('https://api.github.com'),
  PERFBOT_HOST: z.string().default(DEFAULTS.host),
  PERFBOT_PORT: z.coerce.number('expected a port').int('expected a port').min(0).max(65_535).default(3000),
  PERFBOT_CONFIG_DIR: z.string().optional(),
  PERFBOT_REDIS_URL: redisAddress.optional(),
  PERFBOT_WORKER_REDIS_URL: redisAddress.optional(),
  PERFBOT_WORKER_TOKEN: workerToken.optional(),
  PERFBOT_NAME: z
    .string()
    .regex(/^@?[a-z\d][\w-]{0,38}$/i, 'expected a name such as perfbot')
    .default(DEFAULTS.name),
  PERFBOT_MANUAL_URL: httpUrl.optional(),
  PERFBOT_ALLOW: people,
  PERFBOT_DENY: people,
  PERFBOT_DECLARED_TARGETS: listOf(target).default([]),
  PERFBOT_DEFAULT_TARGETS: listOf(target).default([]),
  PERFBOT_LAYOUT: z.enum(['default', 'classic'], 'expected default or classic').default(DEFAULTS.layout),
  PERFBOT_TRACKING_REPOSITORY: repository.optional(),
  PERFBOT_JOBS_PER_USER: count.default(DEFAULTS.jobsPerUser),
  PERFBOT_RUNS_PER_USER_PER_DAY: count.default(DEFAULTS.runsPerUserPerDay),
  PERFBOT_MAX_BENCHMARKS: count.default(DEFAULTS.maxBenchmarks),
  PERFBOT_AWAY_SECONDS: count.default(DEFAULTS.awaySeconds),
  PERFBOT_LOST_SECONDS: count.min(5, 'expected 5 or more').default(DEFAULTS.lostSeconds),
  PERFBOT_STATUS_SECONDS: count.default(DEFAULTS.statusSeconds),
  PERFBOT_WRITES_PER_MINUTE: count.default(DEFAULTS.writesPerMinute),
  PERFBOT_WRITES_PER_HOUR: count.default(DEFAULTS.writesPerHour),
});

export type ServerSettings = Required<Omit<ServerOptions, 'log'>>;

export function readServerSettings(env: Environment): ServerSettings {
  // Without polling, GitHub must be able to reach the server.
  const common = env.PERFBOT_POLL_SECONDS ? schema : schema.extend({ PERFBOT_PUBLIC_URL: httpUrl });
  const read = readEnvironment(env.PERFBOT_TOKEN ? tokenSchema.and(common) : appSchema.and(common), env);
  const { PERFBOT_CLIENT_ID: clientId, PERFBOT_CLIENT_SECRET: clientSecret } = read;
  if (!clientId !== !clientSecret) {
    const missing = clientId ? 'PERFBOT_CLIENT_SECRET' : 'PERFBOT_CLIENT_ID';
    throw new InputError(`${missing} is not set. Signing in needs both the App's client id and its client secret.`);
  }
  return {
    dataDir: dataDirOf(env),
    configDir: read.PERFBOT_CONFIG_DIR === undefined ? null : resolve(read.PERFBOT_CONFIG_DIR),
    ...identityOf(read, read.PERFBOT_GITHUB_API_URL),
    webhookSecrets: [read.PERFBOT_WEBHOOK_SECRET, read.PERFBOT_OLD_WEBHOOK_SECRET].filter((one) => one !== undefined),
    workerToken: read.PERFBOT_WORKER_TOKEN ?? null,
    host: read.PERFBOT_HOST,
    port: read.PERFBOT_PORT,
    publicUrl: read.PERFBOT_PUBLIC_URL ?? null,
    pollSeconds: read.PERFBOT_POLL_SECONDS ?? null,
    keepDays: read.PERFBOT_KEEP_DAYS,
    keepBytes: read.PERFBOT_KEEP_MB * 2 ** 20,
    workerRedis: read.PERFBOT_WORKER_REDIS_URL ?? null,
    manualUrl: read.PERFBOT_MANUAL_URL ?? null,
    signIn: clientId && clientSecret ? { clientId, clientSecret } : null,
    accessSeconds: read.PERFBOT_ACCESS_SECONDS,
    redis: read.PERFBOT_REDIS_URL ?? null,
    name: read.PERFBOT_NAME.replace(/^@/, ''),
    allow: read.PERFBOT_ALLOW,
    deny: read.PERFBOT_DENY,
    declaredTargets: read.PERFBOT_DECLARED_TARGETS,
    defaultTargets: read.PERFBOT_DEFAULT_TARGETS,
    layout: read.PERFBOT_LAYOUT,
    trackingRepository: read.PERFBOT_TRACKING_REPOSITORY ?? null,
    jobsPerUser: read.PERFBOT_JOBS_PER_USER,
    runsPerUserPerDay: read.PERFBOT_RUNS_PER_USER_PER_DAY,
    maxBenchmarks: read.PERFBOT_MAX_BENCHMARKS,
    awaySeconds: read.PERFBOT_AWAY_SECONDS,
    lostSeconds: read.PERFBOT_LOST_SECONDS,
    statusSeconds: read.PERFBOT_STATUS_SECONDS,
    writesPerMinute: read.PERFBOT_WRITES_PER_MINUTE,
    writesPerHour: read.PERFBOT_WRITES_PER_HOUR,
  };
}

function identityOf(
  read: z.infer<typeof appSchema> | z.infer<typeof tokenSchema>,
  apiUrl: string,
): Pick<ServerSettings, 'github' | 'owners'> {
  if (!('PERFBOT_TOKEN' in read)) {
    const privateKey = readPrivateKey(read.PERFBOT_PRIVATE_KEY_FILE);
    return { github: { apiUrl, appId: read.PERFBOT_APP_ID, privateKey }, owners: read.PERFBOT_OWNERS };
  }
  const { PERFBOT_TOKEN: token, PERFBOT_FETCH_TOKEN: fetchToken = null, PERFBOT_REPOSITORIES: repositories } = read;
  if (fetchToken === token)
    throw new InputError('PERFBOT_FETCH_TOKEN goes to workers, so it must be another token, which can only read.');
  return { github: { apiUrl, token, fetchToken, repositories }, owners: repositories.map(({ owner }) => owner) };
}

function readPrivateKey(path: string): string {
  let pem: Buffer;
  try {
    pem = readFileSync(path);
  } catch (error) {
    // Not the error's message: the setting may hold the key itself by mistake.
    throw new InputError(`PERFBOT_PRIVATE_KEY_FILE: can't read that file (${(error as NodeJS.ErrnoException).code}).`);
  }
  try {
    const key = createPrivateKey(pem);
    if (key.asymmetricKeyType !== 'rsa') throw new Error('Not RSA');
    return String(key.export({ type: 'pkcs8', format: 'pem' }));
  } catch {
    throw new InputError(`PERFBOT_PRIVATE_KEY_FILE: ${path} is not an RSA private key, such as GitHub gives an App.`);
  }
}
