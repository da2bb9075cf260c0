import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, resolve } from 'node:path';
import { promisify } from 'node:util';
import type { Child, Exit, Folders, Sandbox, SpawnOptions } from '../../sandbox.js';
import { KILLED, NOT_FOUND } from '../exit-status.js';
import { withSlashes } from '../paths.js';
import { openChannel } from './channel.js';
import { type CommandLine, commandLineOf, findProgram, NotFound, SHELL_FOLDER } from './command-line.js';
import { JobObject } from './job-object.js';
import { VERBS } from './verbs.js';

/** By the path on which they were sought. */
const shellFolders = new Map<string, Promise<string | undefined>>();

/** Git for Windows has a shell, which it keeps off the path. */
async function findShellFolder(path: string): Promise<string | undefined> {
  const git = findProgram('git.exe', path, '/');
  const { stdout = '' } = git ? await promisify(execFile)(git, ['--exec-path']).catch(() => ({ stdout: '' })) : {};
  const shell = findProgram('sh.exe', `${stdout && resolve(stdout.trim(), '../../../usr/bin')};${path}`, '/');
  return shell && dirname(shell);
}

export async function openWindowsSandbox(onHost: Folders, env: Record<string, string>): Promise<Sandbox> {
  const { PATH = '' } = env;
  if (!shellFolders.has(PATH)) shellFolders.set(PATH, findShellFolder(PATH));
  const shell = await shellFolders.get(PATH);
  const { work, scratch, tools, data } = onHost;
  return new WindowsSandbox(
    { work: withSlashes(work), scratch: withSlashes(scratch), tools: withSlashes(tools), data: withSlashes(data) },
    { ...env, TEMP: scratch, TMP: scratch, ...(shell && { [SHELL_FOLDER]: shell }) },
  );
}

const ended = (status: number): Child => ({
  exited: Promise.resolve({ status, outOfMemory: false }),
  send: () => {},
  kill: async () => {},
});

/** Plain processes on Windows. Each program has a job object, which ends with it. */
class WindowsSandbox implements Sandbox {
  #running: Child | null = null;
  #closed = false;

  constructor(
    readonly folders: Folders,
    readonly hostVariables: Record<string, string>,
  ) {}

  async spawn(command: string[], options: SpawnOptions): Promise<Child> {
    const [verb, ...rest] = command;
    if (verb === VERBS.buildLine) options.onOutput(Buffer.from(`$ ${rest[0]}\n`));
    if (verb !== VERBS.capture) return this.#start(command, options, options.onOutput);

    const child = await this.#start(rest, options, options.onChannel, () => {});
    const exited = child.exited.then((exit) => {
      if (exit.status > NOT_FOUND) return exit;
      options.onChannel(Buffer.from(`\n${exit.status}`));
      return { ...exit, status: 0 };
    });
    return { ...child, exited };
  }

  async #start(
    command: string[],
    { env, onOutput, onChannel }: SpawnOptions,
    onStdout: SpawnOptions['onOutput'],
    onMissing = onOutput,
  ): Promise<Child> {
    const cwd = resolve(this.folders.work);
    let line: CommandLine;
    try {
      line = commandLineOf(command, { ...this.hostVariables, ...env }, cwd);
    } catch (error) {
      if (!(error instanceof NotFound)) throw error;
      onMissing(Buffer.from(`${error.message}\n`));
      return ended(NOT_FOUND);
    }

    const channel = await openChannel(onChannel);
    const job = new JobObject();
    try {
      if (this.#closed) throw new Error('The sandbox is closed.');
      const [argv0, ...args] = line.words;
      const child = spawn(line.file, args, {
        cwd,
        env: { ...line.env, PERFBOT_CHANNEL: channel.path },
        argv0,
        windowsVerbatimArguments: true,
        // It then has a console of its own, and so hears nothing of the user's Ctrl+C.
        windowsHide: true,
        stdio: ['ignore', 'pipe', 'pipe'],
      });
      if (!child.pid) throw (await once(child, 'error'))[0];
      // At once, while it is still loading and has started nothing. That fails where it has already ended.
      try {
        job.add(child.pid);
      } catch (error) {
        if (child.kill()) throw error;
      }
      child.stdout.on('data', onStdout);
      child.stderr.on('data', onOutput);

      let ending: Promise<void> | undefined;
      const end = (): Promise<void> => (ending ??= job.end());
      const drained = once(child, 'close');
      const exited = once(child, 'exit').then(async ([code]): Promise<Exit> => {
        await end();
        await Promise.all([drained, channel.close()]);
        return { status: code ?? KILLED, outOfMemory: false };
      });
      const kill = async (): Promise<void> => void (await Promise.all([end(), exited]));
      this.#running = { exited, send: channel.send, kill };
      return this.#running;
    } catch (error) {
      await Promise.all([job.end(), channel.close()]);
      throw error;
    }
  }

  /** Without the scheduler's accounts, nothing would show that a benchmark needs more cores than it was given. */
  pin = async (): Promise<boolean> => false;
  servesOutside = async (): Promise<boolean> => false;
  coreWaits = (): null => null;

  async close(): Promise<void> {
    this.#closed = true;
    await this.#running?.kill();
  }
}
