// Each fault gets the fleet, and a function that posts one command for a provider's target, or for any.
import { on } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LOST_SECONDS } from './machine-fleet.mjs';

const PATIENCE_MS = 300_000;
const MEASURING = /"step":"measure"/;

/** Posts a command, and acts at the first request that matches. */
const at = (pattern, act, wishes) => async (fleet, post) => {
  const calls = on(fleet.traffic, 'call', { signal: AbortSignal.timeout(PATIENCE_MS) });
  const posted = post(wishes);
  for await (const [text] of calls) if (pattern.test(text)) return Promise.all([act(fleet, text, posted), posted]);
};
const killServer = ({ server }) => server.restart();
const killServerAt = (pattern, provider) => at(pattern, killServer, { provider, isSlow: pattern === MEASURING });

/** The executable runs the script once, before its next such call. */
const before = (command, script) => async (fleet, post) => {
  const path = join(fleet.cloud, `before-${command}`);
  writeFileSync(path, `rm ${path} || exit 0\n${script}`);
  await post({ provider: 'executable' });
  for (const end = Date.now() + PATIENCE_MS; existsSync(path) && Date.now() < end; ) await sleep(20);
};
/** The executable outlives the server, and finishes its call while the next server makes the same. */
const killServerIn = (command) => async (fleet, post) => {
  await before(command, 'sleep 3')(fleet, post);
  await killServer(fleet);
};

const ec2Fails = (fault, times) => (fleet, post) => {
  fleet.ec2.failNext(fault, times);
  return post({ provider: 'ec2' });
};
const gitHubFails = (fault) => (fleet, post) => {
  fleet.github.failNext({ status: 502, ...fault });
  return post({ provider: 'actions' });
};

function killLocalMachine({ cloud, localMachines }) {
  for (const name of localMachines().slice(0, 1)) {
    try {
      process.kill(-Number(readFileSync(join(cloud, 'machines', name, 'pid'), 'utf8') || Number.NaN), 'SIGKILL');
    } catch {
      // It has not begun, or is over.
    }
  }
}

/** Machines that were made after the backup are strays to the server that has it. */
async function restore({ dir, server, serverDisk, onServer, traffic }, post) {
  const backup = join(dir, 'backup.zip');
  await onServer('backup', backup);
  await at(/^POST \S+\/claim /, () => server.stop(), { isSlow: true })({ traffic }, post);
  for (const name of readdirSync(serverDisk)) rmSync(join(serverDisk, name), { recursive: true });
  await onServer('restore', backup);
  rmSync(backup);
  await server.start();
}

const cancel = async (_fleet, _text, posted) => (await posted).cancel();

export const FAULTS = {
  'server killed with only the intent recorded': killServerAt(/^EC2 DescribeImages/, 'ec2'),
  'server killed while EC2 starts a machine': killServerAt(/^EC2 RunInstances/, 'ec2'),
  'server killed while the executable creates one': killServerIn('create'),
  'server killed at a dispatch': killServerAt(/^POST \S+\/dispatches /, 'actions'),
  'server killed at the boot script': killServerAt(/^GET \S+\/boot\.mjs /),
  'server killed at a join': killServerAt(/^POST \S+\/join /),
  "server killed while it checks a run's proof": killServerAt(/^GET \S+\/actions\/runs\/\d+ /, 'actions'),
  'server killed at the download': killServerAt(/^GET \S+\.tar\.gz /),
  'server killed at a registration': killServerAt(/^POST \/api\/machine\/register /),
  'server killed at a claim': killServerAt(/^POST \S+\/claim /),
  'server killed while a machine measures': killServerAt(MEASURING),
  'server killed at an upload': killServerAt(/^PUT \S+\/zip /),
  'server killed at a report': killServerAt(/^POST \S+\/end /),
  'server killed while posting the result': killServerAt(/^POST \S+\/comments ###/),
  'server killed while EC2 ends a machine': killServerAt(/^EC2 TerminateInstances/, 'ec2'),
  'server killed while the executable deletes one': killServerIn('delete'),
  'server restored from a backup': restore,

  'EC2 has no capacity': ec2Fails({ action: 'RunInstances', code: 'InsufficientInstanceCapacity', status: 500 }, 4),
  "EC2's quota is used up": ec2Fails({ action: 'RunInstances', code: 'VcpuLimitExceeded' }, 2),
  "EC2's answer is lost once": ec2Fails({ action: 'RunInstances', code: 'InternalError', status: 500, when: 'after' }),
  "EC2's answer is lost each time": ec2Fails(
    { action: 'RunInstances', code: 'InternalError', status: 500, when: 'after' },
    3,
  ),
  "EC2 doesn't know a machine that it must end": ec2Fails(
    { action: 'TerminateInstances', code: 'InvalidInstanceID.NotFound' },
    2,
  ),
  "EC2 can't list": ec2Fails({ action: 'DescribeInstances', code: 'Unavailable', status: 503 }, 6),
  'EC2 takes a machine back': at(
    MEASURING,
    ({ ec2 }) => Promise.all([...ec2.processes.keys()].slice(0, 1).map(ec2.reclaim)),
    { provider: 'ec2', isSlow: true },
  ),
  'the executable has no capacity': before('create', 'exit 10'),
  'the executable fails to create': before('create', 'exit 1'),
  'the executable fails to delete': before('delete', 'exit 1'),
  'a machine dies while it measures': at(MEASURING, killLocalMachine, { provider: 'executable', isSlow: true }),
  'a dispatch fails': gitHubFails({ method: 'POST', path: /\/dispatches$/ }),
  "a dispatch's answer is lost": gitHubFails({ method: 'POST', path: /\/dispatches$/, when: 'after' }),
  "a run can't be cancelled": gitHubFails({ method: 'POST', path: /\/cancel$/, times: 2 }),
  'machines are cut off from the server': at(
    MEASURING,
    async ({ wire }) => {
      wire.cut();
      await sleep(1000 * (LOST_SECONDS + 2));
      wire.isCut = false;
    },
    { isSlow: true },
  ),
  'cancelled while it boots': at(/^GET \S+\/boot\.mjs /, cancel),
  'cancelled while it measures': at(MEASURING, cancel, { isSlow: true }),
};
