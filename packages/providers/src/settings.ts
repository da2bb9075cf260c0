import { dirname } from 'node:path';
import { decodeYaml, duration, values } from '@perfbot/config';
import { httpUrl } from '@perfbot/contracts/settings';
import { z } from 'zod';
import { refuse } from './entry.js';
import { type MachineTarget, PROVIDERS } from './list.js';

export interface MachineSettings {
  /** A job gets the first that serves it. `env` is for the machine's worker. */
  targets: { target: MachineTarget; env: Record<string, string> }[];
  maxMachines: number;
  hoursPerDay: number;
  /** From the call that makes a machine until it ends itself, and until it must have begun its job. */
  lifetimeSeconds: number;
  bootSeconds: number;
  /** How long a job waits for a standing worker that is busy. */
  waitSeconds: number;
  sweepSeconds: number;
  /** Null is the server's public address. */
  serverUrl: string | null;
}

const HOUR_SECONDS = 3600;
export const MAX_LIFETIME_SECONDS = 24 * HOUR_SECONDS;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export const isLoopback = (url: string): boolean => LOOPBACK.test(new URL(url).hostname);

/** A machine runs what it downloads, so nobody may stand between it and the server. */
export function isSafeForMachines(serverUrl: string): boolean {
  return new URL(serverUrl).protocol === 'https:' || isLoopback(serverUrl);
}

function entrySchema(folder: string): z.ZodType<MachineSettings['targets'][number]> {
  const provider = values.oneOf(PROVIDERS.map(({ key }) => key));
  return z.looseObject({ provider }, 'expected keys with values, such as tags').transform((written, context) => {
    const parsed = PROVIDERS.find(({ key }) => key === written.provider)
      ?.schema(folder)
      .safeParse(written);
    for (const issue of parsed?.error?.issues ?? []) {
      const isMissing = issue.path.length === 1 && written[String(issue.path[0])] === undefined;
      context.addIssue(isMissing ? { code: 'custom', path: issue.path, message: 'is missing' } : { ...issue });
    }
    if (!parsed?.data) return z.NEVER;
    const { tags, settings, env } = parsed.data;
    return { target: { tags, provider: written.provider, settings }, env };
  });
}

const upToADay = duration.refine((seconds) => seconds <= MAX_LIFETIME_SECONDS, 'expected a day at most');

function fileSchema(folder: string): z.ZodType<MachineSettings> {
  return values
    .keys({
      targets: z
        .array(entrySchema(folder), 'expected a list, with - before each target')
        .max(200, 'expected 200 at most'),
      'max-machines': values.count(1, 1000).default(4),
      'hours-per-day': z.number('expected a number of hours').positive('expected a number above 0').default(24),
      lifetime: upToADay.default(2 * HOUR_SECONDS),
      'boot-time': upToADay.default(15 * 60),
      'wait-for-workers': upToADay.or(z.literal(0)).default(5 * 60),
      'sweep-every': upToADay.default(5 * 60),
      'server-url': httpUrl.optional(),
    })
    .transform((file, context) => {
      if (file.lifetime <= file['boot-time'])
        return refuse(context, 'lifetime', `expected more than boot-time, which is ${file['boot-time']}s`);
      if (file.lifetime > file['hours-per-day'] * HOUR_SECONDS)
        return refuse(context, 'hours-per-day', 'is less than the lifetime of one machine, so none could start');
      return {
        targets: file.targets,
        maxMachines: file['max-machines'],
        hoursPerDay: file['hours-per-day'],
        lifetimeSeconds: file.lifetime,
        bootSeconds: file['boot-time'],
        waitSeconds: file['wait-for-workers'],
        sweepSeconds: file['sweep-every'],
        serverUrl: file['server-url'] ?? null,
      };
    });
}

/** Reads the operator's file of machines. `path` is absolute. A mistake is a `ConfigError`, which gives its line. */
export function parseMachineSettings(text: string, path: string): MachineSettings {
  return decodeYaml(fileSchema(dirname(path)), text, path).value;
}
