import { count } from '@perfbot/contracts/settings';
import { FORGES } from '@perfbot/forge';
import { SERVER_DEFAULTS as DEFAULTS, type ServerOptions } from '@perfbot/server';
import { z } from 'zod';
import { dataDirOf } from './data-dir.js';
import { type Environment, readEnvironment } from './environment.js';
import { httpUrl, listOf, redisAddress, target, workerToken } from './setting-kinds.js';

const schema = z.object({
  PERFBOT_PUBLIC_URL: httpUrl.optional(),
  PERFBOT_POLL_SECONDS: count.max(86_400, 'expected a day at most').optional(),
  PERFBOT_KEEP_DAYS: count.max(36_500, 'expected a century at most').default(DEFAULTS.keepDays),
  PERFBOT_KEEP_MB: count.default(DEFAULTS.keepBytes / 2 ** 20),
  PERFBOT_ACCESS_SECONDS: count.default(DEFAULTS.accessSeconds),
  PERFBOT_HOST: z.string().default(DEFAULTS.host),
  PERFBOT_PORT: z.coerce.number('expected a port').int('expected a port').min(0).max(65_535).default(3000),
  PERFBOT_REDIS_URL: redisAddress.optional(),
  PERFBOT_WORKER_REDIS_URL: redisAddress.optional(),
  PERFBOT_WORKER_TOKEN: workerToken.optional(),
  PERFBOT_NAME: z
    .string()
    .regex(/^@?[a-z\d][\w-]{0,38}$/i, 'expected a name such as perfbot')
    .default(DEFAULTS.name),
  PERFBOT_MANUAL_URL: httpUrl.optional(),
  PERFBOT_DECLARED_TARGETS: listOf(target).default([]),
  PERFBOT_DEFAULT_TARGETS: listOf(target).default([]),
  PERFBOT_LAYOUT: z.enum(['default', 'classic'], 'expected default or classic').default(DEFAULTS.layout),
  PERFBOT_JOBS_PER_USER: count.default(DEFAULTS.jobsPerUser),
  PERFBOT_RUNS_PER_USER_PER_DAY: count.default(DEFAULTS.runsPerUserPerDay),
  PERFBOT_MAX_BENCHMARKS: count.default(DEFAULTS.maxBenchmarks),
  PERFBOT_AWAY_SECONDS: count.default(DEFAULTS.awaySeconds),
  PERFBOT_LOST_SECONDS: count.min(5, 'expected 5 or more').default(DEFAULTS.lostSeconds),
  PERFBOT_STATUS_SECONDS: count.default(DEFAULTS.statusSeconds),
  PERFBOT_WRITES_PER_MINUTE: count.default(DEFAULTS.writesPerMinute),
  PERFBOT_WRITES_PER_HOUR: count.default(DEFAULTS.writesPerHour),
});

export type ServerSettings = Required<Omit<ServerOptions, 'log' | 'machines' | 'providerEnv'>>;

export function readServerSettings(env: Environment): ServerSettings {
  // Without polling, a forge must be able to reach the server.
  const common = env.PERFBOT_POLL_SECONDS ? schema : schema.extend({ PERFBOT_PUBLIC_URL: httpUrl });
  const named = FORGES.filter((kind) => kind.isConfigured(env));
  const forges = (named.length > 0 ? named : [FORGES[0]]).map((kind) => kind.settingsSchema(env));
  // All together, so that every mistake is named at once.
  const whole = forges.reduce<z.ZodType<z.infer<typeof schema>>>(
    (rest, one) => one.transform(() => ({})).and(rest),
    common,
  );
  const read = readEnvironment(whole, env);
  return {
    forges: forges.map((one) => readEnvironment(one, env)),
    dataDir: dataDirOf(env),
    workerToken: read.PERFBOT_WORKER_TOKEN ?? null,
    host: read.PERFBOT_HOST,
    port: read.PERFBOT_PORT,
    publicUrl: read.PERFBOT_PUBLIC_URL ?? null,
    pollSeconds: read.PERFBOT_POLL_SECONDS ?? null,
    keepDays: read.PERFBOT_KEEP_DAYS,
    keepBytes: read.PERFBOT_KEEP_MB * 2 ** 20,
    workerRedis: read.PERFBOT_WORKER_REDIS_URL ?? null,
    manualUrl: read.PERFBOT_MANUAL_URL ?? null,
    accessSeconds: read.PERFBOT_ACCESS_SECONDS,
    redis: read.PERFBOT_REDIS_URL ?? null,
    name: read.PERFBOT_NAME.replace(/^@/, ''),
    declaredTargets: read.PERFBOT_DECLARED_TARGETS,
    defaultTargets: read.PERFBOT_DEFAULT_TARGETS,
    layout: read.PERFBOT_LAYOUT,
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
