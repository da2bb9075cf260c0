import { CONFIG_PATH } from '@perfbot/contracts';
import { FORGES } from '@perfbot/forge';
import { spellControls } from '../read/render-reading.js';
import type { Environment } from '../settings/environment.js';
import { NOT_SET_UP } from '../settings/settings-file.js';
import { type Check, type Outcome, only, outcomeOf, type Subject } from './check.js';
import { configChecks } from './config-checks.js';

const skipped = (name: string, why: string): Check => ({ name, run: () => only('skipped', why) });

/** What the settings make this machine decides what is checked. With none, it is the repository, or else the machine. */
async function* runChecks(subject: Subject, env: Environment): AsyncGenerator<Outcome> {
  const isNamed = subject.repo !== undefined || subject.config !== undefined;
  const isServer = !isNamed && FORGES.some((kind) => kind.isConfigured(env));
  const isWorker = !isNamed && Boolean(env.PERFBOT_SERVER_URL && env.PERFBOT_WORKER_TOKEN);
  const ofConfig = await configChecks(subject);
  const checks = ofConfig ?? [];
  if (!ofConfig && !isServer && !isWorker)
    checks.push(skipped('configuration', `There is no ${CONFIG_PATH}. To write a first one, run perfbot init.`));

  const isBare = !isNamed && !isServer && !isWorker && !ofConfig;
  if (isBare) checks.push(skipped(FORGES[0].name, NOT_SET_UP));
  if (isServer) checks.push(...(await import('./server-checks.js')).serverChecks(env));
  if (isServer && env.PERFBOT_MACHINES)
    checks.push(...(await (await import('./provider-checks.js')).providerChecks(env)));
  if (isWorker) checks.push(...(await import('./server-checks.js')).joiningChecks(env));
  if (isBare || isWorker || (isServer && !env.PERFBOT_REDIS_URL))
    checks.push(...(await import('./machine-checks.js')).machineChecks(env));
  for (const check of checks) yield await outcomeOf(check);
}

export async function doctor({ json, ...subject }: Subject & { json?: boolean }, env: Environment): Promise<void> {
  const print = (lines: string[]): void => console.log(lines.map(spellControls).join('\n'));
  const checks: Outcome[] = [];
  for await (const outcome of runChecks(subject, env)) {
    checks.push(outcome);
    if (!json) print(linesOf(outcome));
  }
  if (json) print(JSON.stringify({ checks }, null, 2).split('\n'));
  if (checks.some(({ status }) => status === 'failed')) process.exitCode = 2;
}

function linesOf({ name, status, findings }: Outcome): string[] {
  return [
    `${status.padEnd(8)}${name}`,
    ...findings.flatMap(({ message }) => message.split('\n').map((line) => `        ${line}`)),
  ];
}
