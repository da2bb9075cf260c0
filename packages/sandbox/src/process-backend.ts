import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { channelCommand } from './channel-command.js';
import { canPinTo, moveTo } from './cores.js';
import { type HostEnvironment, networkVariables, toolchainVariables } from './host-environment.js';
import { anyListens, treeOf } from './process-tree.js';
import type { Child, Exit, Sandbox, SandboxBackend, SandboxSpec, SpawnOptions } from './sandbox.js';

/** How long to wait for the last output when a program's escaped child keeps the pipes open. */
const DRAIN_MS = 1000;
/** Nothing is ever written to descriptor 3. It closes when this process dies, however it does, and the group follows. */
const WATCHDOG = ['sh', '-c', '(read -r _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" 3<&-', 'perfbot'];

/** Plain processes of the current user. It pins cores and ends what it starts, but isolates nothing. */
export function createProcessBackend(hostEnv: HostEnvironment, inherited: RegExp[] = []): SandboxBackend {
  return {
    kind: 'process',
    prepare: async () => ({
      id: `host ${process.platform} ${process.arch} node ${process.version}`,
      architecture: process.arch,
      isEmulated: false,
      bytes: 0,
      wasPulled: false,
    }),
    removeImage: async () => true,
    watch: async () => ({ isUnbroken: async () => true, close: () => {} }),
    grant: async () => {},
    reap: async () => {},
    async open(spec) {
      // Node reads its extra certificates at every start, which takes longer than the start itself.
      const network = spec.network === 'none' ? {} : networkVariables(hostEnv);
      return new ProcessSandbox(spec, {
        ...toolchainVariables(hostEnv, inherited),
        ...network,
        TMPDIR: spec.folders.scratch,
      });
    },
  };
}

/** The sets of cores to which a program has been pinned. */
const usable = new Set<string>();

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has already ended.
  }
}

class ProcessSandbox implements Sandbox {
  readonly folders: SandboxSpec['folders'];
  readonly #env: Record<string, string>;
  #pinning: string[] = [];
  #running: Child | null = null;
  #pid: number | undefined;
  #closed = false;

  constructor(spec: SandboxSpec, env: Record<string, string>) {
    this.folders = spec.folders;
    this.#env = env;
  }

  async spawn(command: string[], { env, onOutput, onChannel }: SpawnOptions): Promise<Child> {
    if (this.#closed) throw new Error('The sandbox is closed.');
    const [program = '', ...args] = [...WATCHDOG, ...this.#pinning, ...channelCommand(command, env)];
    const child = spawn(program, args, {
      cwd: this.folders.work,
      env: this.#env,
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
