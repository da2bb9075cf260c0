// An operator's own provider. docs/machines.md has its contract.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatTarget } from '@perfbot/command';
import { values } from '@perfbot/config';
import { COMMON_KEYS, traitsOfAll } from './entry.js';
import {
  type ListedMachine,
  type NewMachine,
  type Provider,
  type ProviderContext,
  ProviderError,
  type ProviderKind,
  type Variables,
} from './provider.js';
import { userData } from './user-data.js';

interface Settings {
  path: string;
  variables: Record<string, string>;
}

type Command = 'create' | 'list' | 'delete' | 'check';

const REASONS: Record<number, ProviderError['reason']> = {
  10: 'capacity',
  11: 'quota',
  12: 'refused',
  13: 'unavailable',
};
const PATIENCE_MINUTES: Record<Command, number> = { create: 15, delete: 15, list: 2, check: 2 };
const STATES: readonly string[] = ['running', 'stopped', 'reclaimed'] satisfies ListedMachine['state'][];
const MAX_OUTPUT_LENGTH = 1024 ** 2;
const SHOWN_ERROR_LENGTH = 2000;
/** A worker that `create` has left running may hold its output open. */
const LAST_OUTPUT_MS = 200;

export const executable: ProviderKind<Settings> = {
  key: 'executable',
  enforcesDeadline: false,
  schema: (folder) =>
    values
      .keys({ ...COMMON_KEYS, path: values.text, settings: values.variables.default({}) })
      .transform(({ tags, env, path, settings }) => ({
        tags: traitsOfAll(tags).system ? tags : [...tags, 'linux'],
        settings: { path: resolve(folder, path), variables: settings },
        env,
      })),
  // Any setting may say where its machines are.
  placeOf: (settings) => JSON.stringify(settings),
  connect: async (settings, context) => new Executable(settings, context),
};

class Executable implements Provider {
  constructor(
    private readonly settings: Settings,
    private readonly context: ProviderContext,
  ) {}

  async create(machine: NewMachine): Promise<null> {
    const variables = {
      PERFBOT_MACHINE: machine.name,
      PERFBOT_MACHINE_TOKEN: machine.token,
      PERFBOT_TARGET: formatTarget(machine.tags),
      PERFBOT_DEADLINE: String(Math.floor(machine.deadline / 1000)),
    };
    await this.#run('create', variables, userData(machine, this.context.serverUrl));
    return null;
  }

  async list(): Promise<ListedMachine[]> {
    const lines = (await this.#run('list', {})).split('\n').filter((line) => line.trim() !== '');
    return lines.map((line) => {
      const [name = '', state = 'running', ...rest] = line.trim().split(/\s+/);
      if (/^[\w.-]+$/.test(name) && STATES.includes(state) && rest.length === 0)
        return { name, id: null, state: state as ListedMachine['state'], isGone: false };
      const expected = `expected a name, and perhaps one of ${STATES.join(', ')}`;
      throw new ProviderError('failed', `${this.settings.path} list: ${expected}, and not ${line.slice(0, 200)}`);
    });
  }

  async remove({ name }: { name: string }): Promise<void> {
    await this.#run('delete', { PERFBOT_MACHINE: name });
  }

  async check({ tags }: NewMachine): Promise<string> {
    const said = await this.#run('check', { PERFBOT_TARGET: formatTarget(tags) });
    await this.list();
    return said.trim() || `${this.settings.path} passes its check.`;
  }

  /** Gives its standard output. */
  async #run(command: Command, variables: Variables, input = ''): Promise<string> {
    const { path } = this.settings;
    const { env, installation, serverUrl, signal } = this.context;
    signal.throwIfAborted();
    // The server's own settings hold its secrets, and a worker that is started here would inherit them.
    const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('PERFBOT_')));
    const own = { PERFBOT_INSTALLATION: installation, PERFBOT_SERVER_URL: serverUrl, ...variables };
    const child = spawn(path, [command], { env: { ...inherited, ...this.settings.variables, ...own }, detached: true });
    let [output, errors] = ['', ''];
    let stoppedFor = null as string | null;
    const stop = (why: string): void => {
      stoppedFor ??= why;
      try {
        if (child.pid) process.kill(-child.pid, 'SIGKILL');
      } catch {
        // It has ended meanwhile.
      }
      child.stdout.destroy();
      child.stderr.destroy();
    };
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += command === 'list' || command === 'check' ? text : '';
      if (output.length > MAX_OUTPUT_LENGTH) stop('printed over 1 MiB');
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      errors = (errors + text).slice(-SHOWN_ERROR_LENGTH);
    });
    // It need not read its input.
    child.stdin.on('error', () => {}).end(input);

    const minutes = PATIENCE_MINUTES[command];
    const timer = setTimeout(stop, minutes * 60_000, `took over ${minutes} minutes`);
    const onAbort = (): void => stop('was stopped with the server');
    signal.addEventListener('abort', onAbort);
    try {
      const closed = new Promise((done) => child.once('close', done));
      const [status, killer] = await once(child, 'exit').catch((error: Error) => {
        throw new ProviderError('refused', `Can't run ${path}: ${error.message}`);
      });
      await (command === 'create' ? Promise.race([closed, sleep(LAST_OUTPUT_MS)]) : closed);
      if (status === 0 && stoppedFor === null) return output;
      const ending = stoppedFor ?? (killer ? `was ended by ${killer}` : `exited with status ${status}`);
      const error = new ProviderError(REASONS[status] ?? 'failed', `${path} ${command} ${ending}. ${errors}`.trim());
      error.madeNothing = status in REASONS;
      throw error;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', onAbort);
    }
  }
}
