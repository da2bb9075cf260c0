import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { InputError } from '@perfbot/contracts';

/** Git sets these for a hook. They would lead every command to that repository, whichever folder it names. */
const OF_A_HOOK = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX)$/;

export async function gitWith(
  { env, input }: { env?: Record<string, string>; input?: string },
  dir: string,
  ...args: string[]
): Promise<Buffer> {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_A_HOOK.test(name)));
  const options = { env: { ...inherited, ...env }, maxBuffer: Infinity, encoding: 'buffer' } as const;
  const running = promisify(execFile)('git', ['--no-optional-locks', '-C', dir, ...args], options);
  // Its exit status tells of a git that has stopped reading.
  running.child.stdin?.on('error', () => {}).end(input);
  return (await running).stdout;
}

export const gitBytes = (dir: string, ...args: string[]): Promise<Buffer> => gitWith({}, dir, ...args);

const git = async (dir: string, ...args: string[]): Promise<string> => String(await gitBytes(dir, ...args)).trimEnd();
const gitOrNull = (dir: string, ...args: string[]): Promise<string | null> => git(dir, ...args).catch(() => null);

const revParse = (dir: string, ref: string, ...options: string[]): Promise<string | null> =>
  gitOrNull(dir, 'rev-parse', '--verify', '--quiet', ...options, '--end-of-options', ref);

/** The top folder of the repository that holds `dir`. */
export async function findRepository(dir: string): Promise<string> {
  if (!existsSync(dir)) throw new InputError(`There is no folder ${resolve(dir)}.`);
  try {
    const isBare = (await git(dir, 'rev-parse', '--is-bare-repository')) === 'true';
    return await git(dir, 'rev-parse', isBare ? '--absolute-git-dir' : '--show-toplevel');
  } catch (error) {
    const { stderr, message } = error as { stderr?: Buffer; message: string };
    throw new InputError(`Can't read ${resolve(dir)} as a git repository: ${(stderr?.toString() || message).trim()}`);
  }
}

export async function resolveCommit(repository: string, ref: string): Promise<string> {
  const object = await revParse(repository, ref);
  const commit = object && (await revParse(repository, `${object}^{commit}`));
  if (!commit) throw new InputError(`${ref} is not a commit, branch or tag of ${repository}.`);
  return commit;
}

/** Whether the work tree has edits on top of this commit. */
export async function hasEditsOn(repository: string, commit: string): Promise<boolean> {
  const isCheckedOut = (await revParse(repository, 'HEAD')) === commit;
  return isCheckedOut && Boolean(await gitOrNull(repository, 'status', '--porcelain', '--untracked-files=no'));
}

export async function isIgnored(repository: string, path: string): Promise<boolean> {
  return (await gitOrNull(repository, 'check-ignore', '--quiet', '--', `./${path}`)) !== null;
}

/** The latest ancestor that a commit has in common with any of the others, or null. */
export function mergeBase(repository: string, commit: string, others: string[]): Promise<string | null> {
  return gitOrNull(repository, 'merge-base', commit, ...others);
}

export async function isShallow(repository: string): Promise<boolean> {
  return (await gitOrNull(repository, 'rev-parse', '--is-shallow-repository')) === 'true';
}

const branchName = (fullName: string): string | undefined =>
  /^refs\/(?:heads|remotes\/[^/]+)\/(.+)$/.exec(fullName)?.[1];

/** Whether `ref` is the default branch by name, local or remote. `HEAD`, `@{u}` and the like mean a commit. */
export async function isDefaultBranch(repository: string, ref: string): Promise<boolean> {
  if (/^(HEAD|@)$|@\{/.test(ref)) return false;
  const name = branchName((await revParse(repository, ref, '--symbolic-full-name')) ?? '');
  return name !== undefined && (await defaultBranches(repository)).some((branch) => branch.name === name);
}

const OWN_REF = /^refs\/(heads|remotes\/(origin|upstream))\//;

export interface DefaultBranch {
  name: string;
  /** Here, and on the remotes that the project lives on. Any of them may be behind. */
  tips: string[];
}

/** What the remotes' HEADs name. With none, the first of the usual names that exists. */
export async function defaultBranches(repository: string): Promise<DefaultBranch[]> {
  const format = '--format=%(refname) %(objectname) %(symref)';
  const listed = await git(repository, 'for-each-ref', format, 'refs/heads', 'refs/remotes');
  const refs = listed.split('\n').map((line) => line.split(' '));
  const heads = refs.flatMap(([ref = '', , target]) => (ref.endsWith('/HEAD') && target) || []);
  function branchOf(name: string): DefaultBranch {
    const named = refs.filter(([ref = '']) => branchName(ref) === name);
    const own = named.filter(([ref = '']) => heads.includes(ref) || OWN_REF.test(ref));
    return { name, tips: (own.length > 0 ? own : named).map(([, tip = '']) => tip) };
  }
  if (heads.length > 0) return heads.map((ref) => branchOf(branchName(ref) ?? ''));
  const configured = await gitOrNull(repository, 'config', 'init.defaultBranch');
  const usual = ['main', 'master', configured ?? '', 'trunk', 'develop'].map(branchOf);
  return usual.filter(({ tips }) => tips.length > 0).slice(0, 1);
}
