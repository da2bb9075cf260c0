import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { InputError } from './input-error.js';

async function git(dir: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)('git', ['--no-optional-locks', '-C', dir, ...args])).stdout.trimEnd();
}

/** The top folder of the repository that holds `dir`. */
export async function findRepository(dir: string): Promise<string> {
  if (!existsSync(dir)) throw new InputError(`There is no folder ${resolve(dir)}.`);
  try {
    const isBare = (await git(dir, 'rev-parse', '--is-bare-repository')) === 'true';
    return await git(dir, 'rev-parse', isBare ? '--absolute-git-dir' : '--show-toplevel');
  } catch (error) {
    const { stderr, message } = error as { stderr?: string; message: string };
    throw new InputError(`Can't read ${resolve(dir)} as a git repository: ${(stderr || message).trim()}`);
  }
}

export async function resolveCommit(repository: string, ref: string): Promise<string> {
  try {
    const object = await git(repository, 'rev-parse', '--verify', '--quiet', '--end-of-options', ref);
    return await git(repository, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${object}^{commit}`);
  } catch {
    throw new InputError(`${ref} is not a commit, branch or tag of ${repository}.`);
  }
}

/** Whether the work tree has edits on top of this commit. */
export async function hasEditsOn(repository: string, commit: string): Promise<boolean> {
  try {
    const isCheckedOut = (await git(repository, 'rev-parse', 'HEAD')) === commit;
    return isCheckedOut && (await git(repository, 'status', '--porcelain', '--untracked-files=no')) !== '';
  } catch {
    return false;
  }
}
