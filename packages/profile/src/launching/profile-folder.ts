import { filesOf, type JobSandbox, type Program } from '@perfbot/sandbox';

const FOLDER = 'perfbot-profile';
const MAX_FILE_BYTES = 256 * 1024 ** 2;

/** Runs a command of ours in a side's sandbox. `subject` starts the sentence that explains a failure. */
export type RunCommand<Value = unknown> = (subject: string, command: string[]) => Promise<Value>;

/** For a sandbox in which nothing else runs. It resolves with what the command wrote to descriptor 4. */
export function runIn(sandbox: JobSandbox): RunCommand<string> {
  return (subject, command) => sandbox.forStep({ subject, log: () => {} }).call(subject, { command, env: {} });
}

export const script = (text: string, ...args: string[]): string[] => ['sh', '-c', text, 'perfbot', ...args];

/** The folder of a sandbox's scratch space that holds one profiled launch's files at a time. */
export class ProfileFolder {
  /** As the sandbox sees it, with its last slash. */
  readonly path: string;

  constructor(
    private readonly sandbox: JobSandbox,
    readonly run: RunCommand = runIn(sandbox),
  ) {
    this.path = `${sandbox.folders.scratch}/${FOLDER}/`;
  }

  async empty(): Promise<void> {
    const step = this.sandbox.forStep({ subject: 'Making room for the profile' });
    // A container runs one program at a time, which may be the timer.
    const run = async ({ command }: Program): Promise<string> =>
      String(await this.run('Making room for the profile', command));
    await filesOf({ ...step, run }).makeFolder(this.path);
  }

  /** The names that match, the lowest numbers first. */
  async list(glob: string): Promise<string[]> {
    const names = (await this.sandbox.scratch.list([`${FOLDER}/${glob}`])).map(({ path }) =>
      path.slice(FOLDER.length + 1),
    );
    return names.sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  }

  read(name: string): Promise<Buffer | null> {
    return this.sandbox.scratch.read(`${FOLDER}/${name}`, MAX_FILE_BYTES, 'The profile');
  }

  async readText(name: string): Promise<string> {
    return (await this.read(name))?.toString() ?? '';
  }
}
