import { isReleaseTag } from '@perfbot/command';
import { InputError } from '@perfbot/contracts';
import { workerNameSchema } from '@perfbot/contracts/worker';
import { findEngine, readPipelineSettings } from '@perfbot/pipeline';
import { IS_WINDOWS, lackOfLimitsAt } from '@perfbot/sandbox';
import type { WorkerSettings } from '@perfbot/worker';
import { z } from 'zod';
import { type Environment, readEnvironment } from './environment.js';
import { httpUrl, listOf, redisAddress, target, workerToken } from './setting-kinds.js';
import { settingsPathOf } from './settings-file.js';

const system = z
  .string()
  .transform((entry) => /^([^=]*)=(.+)$/.exec(entry) ?? [])
  .transform(([, tag = '', image = '']): [string, string] => [tag.toLowerCase(), image])
  .refine(([tag]) => isReleaseTag(tag), 'expected entries such as ubuntu2404=IMAGE');

const machineSchema = z.object({
  PERFBOT_WORKER_NAME: workerNameSchema.optional(),
  PERFBOT_TAGS: listOf(target).default([]),
  PERFBOT_SYSTEMS: listOf(system).default([]),
  PERFBOT_SANDBOX: z.enum(['docker', 'process'], 'expected docker or process').default('docker'),
});

const connectionSchema = z.object({
  PERFBOT_SERVER_URL: httpUrl,
  PERFBOT_REDIS_URL: redisAddress.optional(),
  PERFBOT_WORKER_TOKEN: workerToken,
});

type Connection = Pick<WorkerSettings, 'serverUrl' | 'token'> & { queue: string | null };

export function readWorkerConnection(env: Environment): Connection {
  const read = readEnvironment(connectionSchema, env);
  return {
    serverUrl: read.PERFBOT_SERVER_URL,
    queue: read.PERFBOT_REDIS_URL ?? null,
    token: read.PERFBOT_WORKER_TOKEN,
  };
}

/** Unlike a local command, a worker never falls back on plain processes: it runs other people's code. */
export async function readWorkerMachine(env: Environment): Promise<Omit<WorkerSettings, keyof Connection | 'log'>> {
  const read = readEnvironment(machineSchema, env);
  const pipeline = readPipelineSettings(env);
  const socket = read.PERFBOT_SANDBOX === 'docker' ? await findEngine(env) : null;
  if (read.PERFBOT_SANDBOX === 'docker' && socket === null) {
    const cause = IS_WINDOWS
      ? 'perfbot has no containers on Windows.'
      : 'No container engine answers. Start Docker, or name its socket in DOCKER_HOST.';
    throw new InputError(
      `${cause} To let code from a forge run outside a container, with all of this user's rights, set PERFBOT_SANDBOX=process in ${settingsPathOf(env)}.`,
    );
  }
  const lack = socket && (await lackOfLimitsAt(socket));
  if (lack) throw new InputError(lack);
  return {
    name: read.PERFBOT_WORKER_NAME,
    tags: read.PERFBOT_TAGS.flat(),
    systems: Object.fromEntries(read.PERFBOT_SYSTEMS),
    pipeline: { ...pipeline, sandbox: socket === null ? { kind: 'process' } : { kind: 'docker', socket } },
  };
}
