import { Refusal } from '../refusal.js';
import type { BareRepository } from './bare-repository.js';
import { runGitAsUser } from './git.js';

/** Copies a local repository's branches and tags by fetching, which only reads it. Returns its default branch. */
export async function importFolder(git: BareRepository, folder: string): Promise<string> {
  const source = await runGitAsUser(['-C', folder, 'rev-parse', '--absolute-git-dir']).catch((error: Error) => {
    throw new Refusal(422, `Can't read ${folder} as a git repository. ${error.message}`);
  });
  await runGitAsUser([
    ...['--git-dir', git.dir, 'fetch', '--quiet', '--update-shallow', '--no-recurse-submodules', source],
    ...['refs/heads/*:refs/heads/*', 'refs/tags/*:refs/tags/*'],
  ]);

  const target = (ref: string): Promise<string> =>
    runGitAsUser(['--git-dir', source, 'symbolic-ref', '--quiet', ref]).then(
      (name) => name.replace(/^refs\/(heads|remotes\/origin)\//, ''),
      () => '',
    );
  const branches = await git.branches();
  const candidates = [
    await target('refs/remotes/origin/HEAD'),
    'main',
    'master',
    await target('HEAD'),
    ...branches.keys(),
  ];
  const defaultBranch = candidates.find((name) => branches.has(name));
  if (defaultBranch === undefined) throw new Refusal(422, `${folder} has no branch with a commit`);
  return defaultBranch;
}
