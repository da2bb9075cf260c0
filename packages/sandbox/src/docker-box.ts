import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type Docker from 'dockerode';
import { channelCommand } from './channel-command.js';
import { tolerate } from './engine.js';
import { createFrameReader } from './frame-reader.js';
import type { Box, Child, Exit, Folders, SpawnOptions } from './sandbox.js';

export const CONTAINER_FOLDERS: Folders = { work: '/work', scratch: '/tmp', tools: '/perfbot', data: '/perfbot-data' };

const STDOUT = 1;
const KILLED = 137;

/** One idle container, in which each program is an exec. */
export class DockerBox implements Box {
  readonly folders = CONTAINER_FOLDERS;
  readonly #container: Docker.Container;
  #started = false;
  #removal: Promise<unknown> | null = null;

  constructor(container: Docker.Container) {
    this.#container = container;
  }

  async spawn(command: string[], { env, onOutput, onChannel }: SpawnOptions): Promise<Child> {
    if (!this.#started) await this.#container.start().catch(tolerate(304));
    this.#started = true;
    const exec = await this.#container.exec({
      Cmd: channelCommand(command, env),
      AttachStdin: true,
      AttachStdout: true,
      AttachStderr: true,
    });
    const stream = await exec.start({ hijack: true, stdin: true });
    stream.on(
      'data',
      createFrameReader((source, bytes) => (source === STDOUT ? onChannel(bytes) : onOutput(bytes))),
    );
    // A broken stream is reported through the exit.
    stream.on('error', () => {});
    const exited = finished(stream, { writable: false })
      .catch(() => {})
      .then(() => this.#exitOf(exec))
      .catch(() => ({ status: KILLED, outOfMemory: false }))
      .finally(() => stream.destroy());
    return {
      exited,
      send: (text) => void stream.write(text),
      kill: async () => {
        // An exec can't be killed alone. The next spawn starts the container again.
        await this.#stop();
        await exited;
      },
    };
  }

  async pin(cores: number[]): Promise<boolean> {
    await this.#container.update({ CpusetCpus: cores.join(',') });
    return Boolean((await this.#container.inspect()).HostConfig.CpusetCpus);
  }

  async close(): Promise<void> {
    this.#removal ??= this.#container.remove({ force: true, v: true }).catch(tolerate(404, 409));
    await this.#removal;
  }

  async #exitOf(exec: Docker.Exec): Promise<Exit> {
    let state = await exec.inspect();
    while (state.Running || state.ExitCode === null) {
      await sleep(5);
      state = await exec.inspect();
    }
    if (state.ExitCode === 0) return { status: 0, outOfMemory: false };
    // Older engines tell of an exec's lack of memory only once the container has stopped.
    await this.#stop();
    return { status: state.ExitCode, outOfMemory: (await this.#container.inspect()).State.OOMKilled };
  }

  async #stop(): Promise<void> {
    this.#started = false;
    await this.#container.stop({ t: 0 }).catch(tolerate(304, 404, 409));
  }
}
