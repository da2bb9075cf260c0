// A private container engine that leaves the machine's network and its own Docker alone.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { asRoot, findProgram, run, succeeds } from './shell.mjs';

const NO_NETWORK = ['--iptables=false', '--ip6tables=false', '--ip-forward=false', '--ip-masq=false', '--bridge=none'];

export async function startEngine() {
  const dockerd = findProgram('dockerd');
  if (!dockerd) throw new Error('dockerd is not installed');
  if (!asRoot([])) throw new Error('dockerd needs root');

  const dir = mkdtempSync(join(tmpdir(), 'perfbot-engine-'));
  const socket = join(dir, 'docker.sock');
  const logFile = join(dir, 'log');
  writeFileSync(join(dir, 'config.json'), '{}');
  const [program, ...args] = asRoot([
    dockerd,
    `--host=unix://${socket}`,
    `--group=${process.getgid()}`,
    `--config-file=${dir}/config.json`,
    `--data-root=${dir}/data`,
    `--exec-root=${dir}/exec`,
    `--pidfile=${dir}/pid`,
    `--containerd-namespace=${basename(dir)}`,
    // A pull that is cut off would be tried again for a minute.
    '--max-download-attempts=1',
    ...NO_NETWORK,
  ]);
  const log = openSync(logFile, 'w');
  let daemon;
  let exited;

  async function halt() {
    daemon.kill();
    await exited;
    // The engine leaves its network namespace mounted.
    succeeds(asRoot(['umount', join(dir, 'exec/netns/default')]));
  }

  async function stop() {
    await halt();
    run(asRoot(['rm', '-rf', dir]));
  }

  async function start() {
    daemon = spawn(program, args, { stdio: ['ignore', log, log] });
    exited = once(daemon, 'exit');
    for (let tries = 0; tries < 240 && daemon.exitCode === null; tries++) {
      await sleep(250);
      if (succeeds(['docker', `--host=unix://${socket}`, 'version'])) return;
    }
    const lastLines = readFileSync(logFile, 'utf8').trim().split('\n').slice(-3).join('\n');
    await stop();
    throw new Error(`dockerd did not start:\n${lastLines}`);
  }

  await start();
  return { socket, stop, restart: () => halt().then(start) };
}
