import type { Duplex } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type Docker from 'dockerode';
import { createDemultiplexer } from './demultiplex.js';
import { tolerate } from './engine.js';
import type { EngineTraits } from './engine-traits.js';
import { pinInPodman, ranOutOfMemoryInPodman } from './podman.js';
import type { Child, Exit, Folders, Sandbox, SpawnOptions } from './sandbox.js';
import { coreWaitsOf } from './system/linux/core-waits.js';
import { ResidentShell } from './system/posix/resident-shell.js';

export const CONTAINER_FOLDERS: Folders = { work: '/work', scratch: '/tmp', tools: '/perfbot', data: '/perfbot-data' };

const STDOUT = 1;
const KILLED = 137;

interface Session {
  shell: ResidentShell;
  write(text: string): void;
  /** The shell's own status, once it is gone. */
  ended: Promise<number>;
}

/** One idle container, in which a resident shell starts each program. */
export class DockerSandbox implements Sandbox {
  readonly folders = CONTAINER_FOLDERS;
  readonly #container: Docker.Container;
  readonly #traits: EngineTraits;
  /** Podman forgets them when the container stops. */
  #podmanCores: string | null = null;
  #session: Session | null = null;
  #lifeline: Duplex | null = null;
  #removal: Promise<unknown> | null = null;

  constructor(container: Docker.Container, traits: EngineTraits) {
    this.#container = container;
    this.#traits = traits;
  }

  async spawn(command: string[], options: SpawnOptions): Promise<Child> {
    this.#session ??= await this.#start();
    const { shell, write, ended } = this.#session;
    const { request, status } = shell.run(command, options);
    write(request);
    let isRunning = true;
    const exited = Promise.race([status, ended])
      .then((code) => {
        isRunning = false;
        return this.#exitOf(code);
      })
      .catch(() => ({ status: KILLED, outOfMemory: false }));
    return {
      exited,
      send: (text) => void (isRunning && write(text)),
      kill: async () => {
        // The engine can't kill one process alone. The next spawn starts the container again.
        if (isRunning) await this.#stop();
        await exited;
      },
    };
  }

  async pin(cores: number[]): Promise<boolean> {
    if (!this.#traits.canPin) return false;
    if (this.#traits.isPodman) {
      this.#session ??= await this.#start();
      await pinInPodman(this.#container, cores.join(','));
      this.#podmanCores = cores.join(',');
      return true;
    }
    await this.#container.update({ CpusetCpus: cores.join(',') });
    return Boolean((await this.#container.inspect()).HostConfig.CpusetCpus);
  }

  async servesOutside(): Promise<boolean> {
    return false;
  }

  coreWaits(): number | null {
    return coreWaitsOf(this.#container.id);
  }

  async close(): Promise<void> {
    this.#removal ??= this.#container.remove({ force: true, v: true }).catch(tolerate(404, 409));
    await this.#removal.finally(() => this.#lifeline?.destroy());
  }

  async #start(): Promise<Session> {
    this.#lifeline?.destroy();
    const input = { stream: true, hijack: true, stdin: true, stdout: true };
    this.#lifeline = (await this.#container.attach(input)) as Duplex;
    this.#lifeline.on('error', () => {}).resume();
    await this.#container.start().catch(tolerate(304));
    if (this.#podmanCores) await pinInPodman(this.#container, this.#podmanCores);
    const shell = new ResidentShell();
    const exec = await this.#container.exec({
      Cmd: shell.command,
      AttachStdin: true,
      AttachStdout: true,
      AttachStderr: true,
    });
    const stream = await exec.start({ hijack: true, stdin: true });
    stream.on(
      'data',
      createDemultiplexer((source, bytes) => shell.receive(source === STDOUT ? 'stdout' : 'stderr', bytes)),
    );
    // A broken stream is reported through the exit.
    stream.on('error', () => {});
    const ended = finished(stream, { writable: false })
      .catch(() => {})
      .then(() => statusOf(exec))
      .catch(() => KILLED)
      .finally(() => stream.destroy());
    return { shell, write: (text) => void stream.write(text), ended };
  }

  async #exitOf(status: number): Promise<Exit> {
    if (status === 0) return { status, outOfMemory: false };
    const wasCounted = this.#traits.isPodman && (await ranOutOfMemoryInPodman(this.#container));
    // Older engines tell of a lack of memory only once the container has stopped.
    await this.#stop();
    return { status, outOfMemory: wasCounted || (await this.#container.inspect()).State.OOMKilled };
  }

  async #stop(): Promise<void> {
    this.#session = null;
    await this.#container.stop({ t: 0 }).catch(tolerate(304, 404, 409));
  }
}

/** A shell that ends has failed its program, whatever it says itself. */
async function statusOf(exec: Docker.Exec): Promise<number> {
  for (;;) {
    const { Running, ExitCode } = await exec.inspect();
    if (!Running && ExitCode !== null) return ExitCode || KILLED;
    await sleep(5);
  }
}
