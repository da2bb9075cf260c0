import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { PROXIED } from '@perfbot/build';
import { LANGUAGES, SLICING_HARNESSES } from '@perfbot/harnesses';
import { PIPELINE_DEFAULTS as DEFAULTS, type PipelineSettings } from '@perfbot/pipeline';
import { engineAnswers, PERF_CAPABILITIES, parseCoreList } from '@perfbot/sandbox';
import { z } from 'zod';
import { type Environment, readEnvironment } from './environment.js';
import { InputError } from './input-error.js';

const MIB = 1024 ** 2;
const positive = z.coerce.number('expected a number').positive('expected a number above 0');
// Timers overflow at about 24 days.
const seconds = positive.max(7 * 86_400, 'expected a week at most');
const mirror = z.url({ protocol: /^https?$/, error: 'expected an http or https address' });

const schema = z.object({
  PERFBOT_CACHE_DIR: z.string().optional(),
  PERFBOT_CACHE_MB: positive.default(DEFAULTS.cacheBytes / MIB),
  PERFBOT_IMAGES_MB: positive.default(DEFAULTS.imageBytes / MIB),
  PERFBOT_CACHE_DAYS: positive.default(DEFAULTS.cacheDays),
  PERFBOT_CONTAINER_RUNTIME: z.string().optional(),
  PERFBOT_BUILD_NETWORK: z.string().default(DEFAULTS.buildNetwork),
  PERFBOT_BUILD_HOSTS: z.string().default(''),
  PERFBOT_CA_BUNDLE: z.string().refine(existsSync, 'there is no such file').optional(),
  PERFBOT_SUBMODULE_HOSTS: z.string().default(DEFAULTS.submoduleHosts.join(',')),
  PERFBOT_DATA_HOSTS: z.string().default(''),
  PERFBOT_CORES: z
    .string()
    .regex(/^\d{1,4}(-\d{1,4})?(,\d{1,4}(-\d{1,4})?)*$/, 'expected a list such as 2,3 or 4-7')
    .transform(parseCoreList)
    .refine((cores) => cores.length > 0, 'names no core')
    .optional(),
  PERFBOT_PROFILE_CAPABILITY: z.enum(PERF_CAPABILITIES, `expected ${PERF_CAPABILITIES.join(' or ')}`).optional(),
  PERFBOT_MEMORY_MB: positive.default(DEFAULTS.limits.memoryBytes / MIB),
  PERFBOT_MAX_PROCESSES: positive.int().default(DEFAULTS.limits.processes),
  PERFBOT_DISK_MB: positive.default(DEFAULTS.limits.diskBytes / MIB),
  PERFBOT_SPARE_DISK_MB: positive.default(DEFAULTS.limits.spareBytes / MIB),
  PERFBOT_OUTPUT_MB: positive.default(DEFAULTS.limits.outputBytes / MIB),
  PERFBOT_BUILD_SECONDS: seconds.default(DEFAULTS.limits.buildSeconds),
  PERFBOT_CALL_SECONDS: seconds.default(DEFAULTS.limits.callSeconds),
  PERFBOT_BENCHMARK_SECONDS: seconds.default(DEFAULTS.limits.benchmarkSeconds),
  PERFBOT_JOB_SECONDS: seconds.default(DEFAULTS.limits.jobSeconds),
});

const hostsIn = (list: string): string[] => list.toLowerCase().match(/[^\s,]+/g) ?? [];

/** The variables that the languages name, by their ids. */
function readEach(
  named: { id: string; variable: string }[],
  value: z.ZodType<string>,
  env: Environment,
): Record<string, string> {
  const read = readEnvironment(
    z.object(Object.fromEntries(named.map(({ variable }) => [variable, value.optional()]))),
    env,
  );
  return Object.fromEntries(named.flatMap(({ id, variable }) => (read[variable] ? [[id, read[variable]]] : [])));
}

export function readPipelineSettings(env: Environment): Omit<PipelineSettings, 'owner' | 'sandbox'> {
  const read = readEnvironment(schema, env);
  const registries = LANGUAGES.flatMap(({ registry }) => registry ?? []);
  const mirrors = readEach(registries, mirror, env);
  for (const { id, variable } of registries) {
    if (read.PERFBOT_BUILD_NETWORK !== PROXIED && /^[^/]*\/\/[^/]*@/.test(mirrors[id] ?? ''))
      throw new InputError(`${variable}: may hold credentials only where PERFBOT_BUILD_NETWORK is ${PROXIED}.`);
  }
  const images = SLICING_HARNESSES.map(({ image }) => image);
  return {
    dataDir: resolve(read.PERFBOT_CACHE_DIR ?? join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'perfbot')),
    hostEnv: env,
    cacheBytes: read.PERFBOT_CACHE_MB * MIB,
    imageBytes: read.PERFBOT_IMAGES_MB * MIB,
    cacheDays: read.PERFBOT_CACHE_DAYS,
    containerRuntime: read.PERFBOT_CONTAINER_RUNTIME ?? null,
    images: readEach(images, z.string(), env),
    buildNetwork: read.PERFBOT_BUILD_NETWORK,
    buildHosts: hostsIn(read.PERFBOT_BUILD_HOSTS),
    caBundle: read.PERFBOT_CA_BUNDLE ? resolve(read.PERFBOT_CA_BUNDLE) : null,
    mirrors,
    submoduleHosts: hostsIn(read.PERFBOT_SUBMODULE_HOSTS),
    dataHosts: hostsIn(read.PERFBOT_DATA_HOSTS),
    cores: read.PERFBOT_CORES ?? null,
    profileCapability: read.PERFBOT_PROFILE_CAPABILITY ?? null,
    limits: {
      memoryBytes: Math.round(read.PERFBOT_MEMORY_MB * MIB),
      processes: read.PERFBOT_MAX_PROCESSES,
      diskBytes: read.PERFBOT_DISK_MB * MIB,
      spareBytes: read.PERFBOT_SPARE_DISK_MB * MIB,
      outputBytes: read.PERFBOT_OUTPUT_MB * MIB,
      buildSeconds: read.PERFBOT_BUILD_SECONDS,
      callSeconds: read.PERFBOT_CALL_SECONDS,
      benchmarkSeconds: read.PERFBOT_BENCHMARK_SECONDS,
      jobSeconds: read.PERFBOT_JOB_SECONDS,
    },
  };
}

/** The socket of a container engine that answers, or null. */
export async function findEngine(env: Environment): Promise<string | null> {
  const host = env.DOCKER_HOST || 'unix:///var/run/docker.sock';
  if (!host.startsWith('unix://')) {
    throw new InputError('DOCKER_HOST: expected unix://PATH. The engine must run on this machine, to share its files.');
  }
  const socket = host.slice('unix://'.length);
  return (await engineAnswers(socket)) ? socket : null;
}
