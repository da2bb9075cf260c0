import { kindOf } from '@perfbot/forge';
import { fetchByProxy } from '@perfbot/http';
import { inspectRedis } from '@perfbot/queue';
import { checkConnection } from '@perfbot/worker';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import type { Environment } from '../settings/environment.js';
import { readServerSettings, type ServerSettings } from '../settings/service-settings.js';
import { readWorkerConnection } from '../settings/worker-settings.js';
import { type Check, type Finding, only } from './check.js';
import { checkDisk } from './check-disk.js';

const ANSWER_MS = 10_000;
const healthSchema = z.object({ service: z.literal('perfbot'), publicUrl: z.string() });

export function serverChecks(env: Environment): Check[] {
  let settings: ServerSettings;
  try {
    settings = readServerSettings(env);
  } catch (error) {
    return [{ name: 'settings', run: () => only('failed', (error as Error).message) }];
  }
  const { redis, dataDir, keepBytes, publicUrl, pollSeconds } = settings;
  const reach = { publicUrl, isPolling: pollSeconds !== null };
  return [
    ...settings.forges
      .map((one) => kindOf(one).connect(one, new AbortController().signal, () => {}))
      .map((forge) => ({ name: forge.kind.name, run: () => forge.diagnose(reach) })),
    { name: 'public address', run: () => checkAddress(settings) },
    { name: 'Redis', run: () => (redis ? checkRedis(redis) : only('skipped', 'The server has a queue of its own.')) },
    { name: "server's disk", run: () => checkDisk(dataDir, keepBytes, 'PERFBOT_KEEP_MB') },
  ];
}

export function joiningChecks(env: Environment): Check[] {
  async function run(): Promise<Finding[]> {
    await checkConnection(readWorkerConnection(env));
    return [];
  }
  return [{ name: 'server, token and Redis', run }];
}

async function checkAddress({ publicUrl, pollSeconds, forges }: ServerSettings): Promise<Finding[]> {
  if (publicUrl === null)
    return only('warning', 'Links in comments open only on this machine. Set PERFBOT_PUBLIC_URL.');
  const { protocol, hostname } = new URL(publicUrl);
  const host = hostname.replace(/^\[|\]$/g, '');
  const findings: Finding[] = [];
  if (host === 'localhost' || (ipaddr.isValid(host) && ipaddr.process(host).range() !== 'unicast')) {
    const names = forges.map((forge) => kindOf(forge).name).join(' or ');
    const remedy = pollSeconds === null ? ` If ${names} is not among them, set PERFBOT_POLL_SECONDS.` : '';
    findings.push(...only('warning', `${host} is a private address, which only some can reach.${remedy}`));
  } else if (protocol !== 'https:') {
    findings.push(
      ...only('warning', "Links and workers' tokens travel in the clear. Put a proxy with TLS before the server."),
    );
  }

  const fail = (what: string): Finding[] => [
    ...findings,
    ...only('failed', `${publicUrl}/healthz ${what}. Start perfbot serve, and check PERFBOT_PUBLIC_URL and any proxy.`),
  ];
  const reply = await fetchByProxy(`${publicUrl}/healthz`, {
    redirect: 'manual',
    signal: AbortSignal.timeout(ANSWER_MS),
  }).catch((error: Error) => error);
  if (reply instanceof Error) return fail(`doesn't answer (${reply.message})`);
  const { data: health } = healthSchema.safeParse(await reply.json().catch(() => null));
  if (!health) return fail(`answers ${reply.status}, and not as perfbot does`);
  return health.publicUrl === publicUrl ? findings : fail(`is a server whose links lead to ${health.publicUrl}`);
}

async function checkRedis(address: string): Promise<Finding[]> {
  const { evictionPolicy: policy, obstacle } = await inspectRedis(address);
  if (policy === null) return only('failed', "Redis won't answer INFO, which BullMQ needs. Add +info to its user.");
  const eviction = `Redis may drop keys (${policy}), which delays jobs. Set maxmemory-policy noeviction.`;
  return [
    ...(policy === 'noeviction' ? [] : only('warning', eviction)),
    ...(obstacle === null
      ? []
      : only('warning', `${obstacle} Workers are kept from it, and poll the server for jobs.`)),
  ];
}
