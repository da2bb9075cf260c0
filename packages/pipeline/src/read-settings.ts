import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PROXIED } from '@perfbot/build';
import { InputError } from '@perfbot/contracts';
import { LANGUAGES, SLICING_HARNESSES } from '@perfbot/harnesses';
import type { HostEnvironment } from '@perfbot/sandbox';
import { engineAnswers, IS_WINDOWS, PERF_CAPABILITIES, parseCoreList, userCacheDir } from '@perfbot/sandbox';
import { z } from 'zod';
import { PIPELINE_DEFAULTS as DEFAULTS, type PipelineSettings } from './settings.js';

const positive = z.coerce.number('expected a number').positive('expected a number above 0');
// Timers overflow at about 24 days.
const seconds = positive.max(7 * 86_400, 'expected a week at most');
const mebibytes = positive.transform((count) => Math.round(count * 1024 ** 2));
const httpAddress = z.url({ protocol: /^https?$/, error: 'expected an http or https address' });
const hosts = z.string().transform((list) => list.toLowerCase().match(/[^\s,]+/g) ?? []);
const cores = z
  .string()
  .regex(/^\d{1,4}(-\d{1,4})?(,\d{1,4}(-\d{1,4})?)*$/, 'expected a list such as 2,3 or 4-7')
  .transform(parseCoreList)
  .refine((list) => list.length > 0, 'names no core');
const capability = z.enum(PERF_CAPABILITIES, `expected ${PERF_CAPABILITIES.join(' or ')}`);
const existing = z.string().refine(existsSync, 'there is no such file');
const file = existing.transform((path) => resolve(path));

/** Every mistake is told at once. An empty variable counts as unset. */
export function readPipelineSettings(env: HostEnvironment): Omit<PipelineSettings, 'owner' | 'sandbox'> {
  const mistakes: string[] = [];
  function read<Value>(variable: string, schema: z.ZodType<Value>): Value | null {
    const parsed = env[variable] ? schema.safeParse(env[variable]) : null;
    mistakes.push(...(parsed?.error?.issues ?? []).map(({ message }) => `${variable}: ${message}`));
    return parsed?.data ?? null;
  }
  const readEach = (named: { id: string; variable: string }[], schema: z.ZodType<string>): Record<string, string> =>
    Object.fromEntries(named.map(({ id, variable }) => [id, read(variable, schema)]).filter(([, value]) => value));

  const { limits } = DEFAULTS;
  const buildNetwork = env.PERFBOT_BUILD_NETWORK || DEFAULTS.buildNetwork;
  const mirror = httpAddress.refine(
    (url) => buildNetwork === PROXIED || !/^[^/]*\/\/[^/]*@/.test(url),
    `may hold credentials only where PERFBOT_BUILD_NETWORK is ${PROXIED}.`,
  );
  const images = SLICING_HARNESSES.map(({ image }) => image);
  const registries = LANGUAGES.flatMap(({ registry }) => registry ?? []);
  const ignoresAccounts = read('PERFBOT_ACCOUNTS', z.enum(['on', 'off'], 'expected on or off')) === 'off';
  const named = read('PERFBOT_CORES', cores);
  const settings = {
    dataDir: resolve(env.PERFBOT_CACHE_DIR || join(userCacheDir(env), 'perfbot')),
    hostEnv: env,
    cacheBytes: read('PERFBOT_CACHE_MB', mebibytes) ?? DEFAULTS.cacheBytes,
    imageBytes: read('PERFBOT_IMAGES_MB', mebibytes) ?? DEFAULTS.imageBytes,
    cacheDays: read('PERFBOT_CACHE_DAYS', positive) ?? DEFAULTS.cacheDays,
    containerRuntime: env.PERFBOT_CONTAINER_RUNTIME || null,
    images: readEach(images, z.string()),
    buildNetwork,
    buildHosts: read('PERFBOT_BUILD_HOSTS', hosts) ?? [],
    caBundle: read('PERFBOT_CA_BUNDLE', file),
    mirrors: readEach(registries, mirror),
    submoduleHosts: read('PERFBOT_SUBMODULE_HOSTS', hosts) ?? DEFAULTS.submoduleHosts,
    dataHosts: read('PERFBOT_DATA_HOSTS', hosts) ?? [],
    // Only the accounts show that a benchmark needs more cores than it is pinned to.
    cores: ignoresAccounts ? [] : named,
    ignoresAccounts,
    profileCapability: read('PERFBOT_PROFILE_CAPABILITY', capability),
    limits: {
      memoryBytes: read('PERFBOT_MEMORY_MB', mebibytes) ?? limits.memoryBytes,
      processes: read('PERFBOT_MAX_PROCESSES', positive.int()) ?? limits.processes,
      diskBytes: read('PERFBOT_DISK_MB', mebibytes) ?? limits.diskBytes,
      spareBytes: read('PERFBOT_SPARE_DISK_MB', mebibytes) ?? limits.spareBytes,
      outputBytes: read('PERFBOT_OUTPUT_MB', mebibytes) ?? limits.outputBytes,
      buildSeconds: read('PERFBOT_BUILD_SECONDS', seconds) ?? limits.buildSeconds,
      callSeconds: read('PERFBOT_CALL_SECONDS', seconds) ?? limits.callSeconds,
      benchmarkSeconds: read('PERFBOT_BENCHMARK_SECONDS', seconds) ?? limits.benchmarkSeconds,
      jobSeconds: read('PERFBOT_JOB_SECONDS', seconds) ?? limits.jobSeconds,
    },
  };
  if (mistakes.length > 0) throw new InputError(mistakes.join('\n'));
  return settings;
}

/** The socket of a container engine that answers, or null. */
export async function findEngine(env: HostEnvironment): Promise<string | null> {
  // Its engine can't mount folders by the paths that perfbot knows them by.
  if (IS_WINDOWS) return null;
  const host = env.DOCKER_HOST || 'unix:///var/run/docker.sock';
  if (!host.startsWith('unix://')) {
    throw new InputError('DOCKER_HOST: expected unix://PATH. The engine must run on this machine, to share its files.');
  }
  const socket = host.slice('unix://'.length);
  return (await engineAnswers(socket)) ? socket : null;
}
