import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { devNull } from 'node:os';
import { delimiter, join } from 'node:path';
import { buffer } from 'node:stream/consumers';

export interface RunOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
}

/** Git ran, and said no. */
export class GitError extends Error {}

/** Runs git with none of the user's settings, so that their hooks, signing or templates change nothing here. */
export class Git {
  private constructor(private readonly programs: string) {}

  static async find(): Promise<Git> {
    try {
      return new Git(await runGitAsUser(['--exec-path']));
    } catch (cause) {
      throw new Error('The playground needs git, and could not run it', { cause });
    }
  }

  start(args: string[], env: Record<string, string> = {}): ChildProcessWithoutNullStreams {
    const child = spawn(join(this.programs, 'git'), args, {
      env: {
        PATH: [this.programs, '/usr/bin', '/bin'].join(delimiter),
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_CONFIG_GLOBAL: devNull,
        GIT_LITERAL_PATHSPECS: '1',
        ...env,
      },
    });
    // A git that stops reading early says why on stderr.
    child.stdin.on('error', () => {});
    return child;
  }

  run(args: string[], { input, env }: RunOptions = {}): Promise<Buffer> {
    const child = this.start(args, env);
    child.stdin.end(input);
    return outputOf(child, args);
  }
}

/** For reading the user's own folder, where their settings (such as `safe.directory`) must count. */
export async function runGitAsUser(args: string[]): Promise<string> {
  const child = spawn('git', args);
  child.stdin.end();
  return (await outputOf(child, args)).toString().trim();
}

async function outputOf(child: ChildProcessWithoutNullStreams, args: string[]): Promise<Buffer> {
  const [exitCode, stdout, stderr] = await Promise.all([
    new Promise<number | null>((resolve, reject) => child.once('close', resolve).once('error', reject)),
    buffer(child.stdout),
    buffer(child.stderr),
  ]);
  if (exitCode !== 0) throw new GitError(`git ${args.join(' ')} failed: ${stderr}${stdout}`.trim());
  return stdout;
}
