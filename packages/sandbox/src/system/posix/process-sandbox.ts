import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Child, Exit, Folders, Sandbox, SpawnOptions } from '../../sandbox.js';
import { canPinTo, moveTo } from '../linux/cores.js';
import { channelCommand } from './channel-command.js';
import { anyListens, treeOf } from './process-tree.js';

/** How long to wait for the last output when a program's escaped child keeps the pipes open. */
const DRAIN_MS = 1000;
/** Nothing is ever written to descriptor 3. It closes when this process dies, however it does, and the group follows. */
const WATCHDOG = ['sh', '-c', '(read -r _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" 3<&-', 'perfbot'];

/** The sets of cores to which a program has been pinned. */
const usable = new Set<string>();

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has already ended.
  }
}

/** Plain processes on Linux and macOS. Each program leads a process group. */
export class PosixSandbox implements Sandbox {
  #pinning: string[] = [];
  #running: Child | null = null;
  #pid: number | undefined;
  #closed = false;

  constructor(
    readonly folders: Folders,
    readonly hostVariables: Record<string, string>,
  ) {}

  async spawn(command: string[], { env, onOutput, onChannel }: SpawnOptions): Promise<Child> {
    if (this.#closed) throw new Error('The sandbox is closed.');
    const [program = '', ...args] = [...WATCHDOG, ...this.#pinning, ...channelCommand(command, env)];
    const child = spawn(program, args, {
      cwd: this.folders.work,
      env: this.hostVariables,
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    child.stdout.on('data', onChannel);
    child.stderr.on('data', onOutput);
    // A program that has died is reported through its exit, not through the broken pipe.
    child.stdin.on('error', () => {});

    let ended = false;
    const killGroup = (): void => {
      if (child.pid && !ended) kill(-child.pid);
    };
    const exited = new Promise<Exit>((resolve) => {
      child.once('error', () => resolve({ status: 127, outOfMemory: false }));
      child.once('exit', (code, signal) => {
        killGroup();
        ended = true;
        if (this.#pid === child.pid) this.#pid = undefined;
        const drain = setTimeout(() => {
          child.stdout.destroy();
          child.stderr.destroy();
        }, DRAIN_MS);
        child.once('close', () => {
          clearTimeout(drain);
          resolve({ status: code ?? 128 + constants.signals[signal ?? 'SIGKILL'], outOfMemory: false });
        });
      });
    });
    const running: Child = {
      exited,
      send: (text) => void child.stdin.write(text),
      kill: async () => {
        // A daemon has left the group, and would answer for the next side's.
        // Its own group holds what it has started since the listing.
        if (!ended) for (const pid of await this.#processes()) for (const target of [-pid, pid]) kill(target);
        killGroup();
        await exited;
      },
    };
    [this.#running, this.#pid] = [running, child.pid];
    await once(child, 'spawn');
    return running;
  }

  async pin(cores: number[]): Promise<boolean> {
    if (!usable.has(cores.join()) && !(await canPinTo(cores))) return false;
    usable.add(cores.join());
    this.#pinning = ['taskset', '--cpu-list', cores.join(',')];
    await Promise.all((await this.#processes()).map((pid) => moveTo(cores, pid)));
    return true;
  }

  async servesOutside(): Promise<boolean> {
    return anyListens(await this.#processes());
  }

  async #processes(): Promise<number[]> {
    return this.#pid === undefined ? [] : treeOf(this.#pid);
  }

  coreWaits(): null {
    return null;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#running?.kill();
  }
}
