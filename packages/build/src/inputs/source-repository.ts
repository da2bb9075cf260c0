// The other repository in which a suite's benchmarks live.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Suite } from '@perfbot/config';
import { StepError } from '@perfbot/contracts';
import { layInto } from '../git/checkout.js';
import { isRemote } from '../git/git.js';
import type { GitRepository } from '../git/repository.js';
import { submoduleUrl } from '../git/submodule-url.js';
import type { Layer } from '../side-builder.js';

const GITHUB = 'https://github.com/';
/** What comes before a repository's owner, and that owner. */
const FORGE_REMOTE = /^((?:https?|ssh|git):\/\/.+\/|[^/:]{2,}:\/?)([\w.-]+)\/[\w.-]+\/?$/;

type Source = NonNullable<Suite['source']>;

/** One commit of it for every side. It is fetched only if a side has to be built. */
export async function pinSource(
  home: GitRepository,
  source: Source,
  pinned: string | null | undefined,
): Promise<Layer & { commit: string }> {
  const url = await addressOf(source.repository, home);
  const commit = pinned ?? (await resolve(home, url, source));
  const folder = join(home.dir, 'source');
  return {
    commit,
    key: [url, commit, source.path],
    async layOver(checkout) {
      const log = (line: string): void => home.log.line(`[${source.repository}] ${line}`);
      if (!existsSync(folder)) await home.fetch(url, commit, folder, log);
      await layInto(checkout, source.path, folder);
    },
  };
}

/** On the forge of the repository itself. For a local one, that is its remote's, and with no remote it is GitHub. */
async function addressOf(repository: string, home: GitRepository): Promise<string> {
  const { url } = home.source;
  const isBeside = repository.startsWith('../');
  const path = `${repository.replace(/\.git$/, '')}.git`;
  if (isRemote(url)) return submoduleUrl(isBeside ? path : `../../${path}`, url, []);
  if (isBeside && existsSync(join(url, repository))) return join(url, repository);

  const git = await home.git();
  const remote = await git(url, 'ls-remote', '--get-url').catch(() => '');
  const [, site = GITHUB, owner] = FORGE_REMOTE.exec(remote.trim()) ?? [];
  if (isBeside && !owner) return join(url, repository);
  // GitHub serves its public repositories to anyone, but over SSH only to those with a key.
  return (/\bgithub\.com[:/]/.test(site) ? GITHUB : site) + path.replace(/^\.\.(?=\/)/, `${owner}`);
}

async function resolve(home: GitRepository, url: string, { repository, ref }: Source): Promise<string> {
  if (ref && /^([\da-f]{40}|[\da-f]{64})$/.test(ref)) return ref;
  const names = ref ? [`refs/tags/${ref}^{}`, `refs/tags/${ref}`, `refs/heads/${ref}`] : ['HEAD'];
  const git = await home.git(url);
  const listed = (await git(home.dir, 'ls-remote', '--', url, ...names)).split('\n').map((line) => line.split('\t'));
  const commit = names.map((name) => listed.find(([, found]) => found === name)?.[0]).find(Boolean);
  if (!commit)
    throw new StepError(`${repository} has no branch or tag ${ref ?? 'HEAD'}. A commit needs its full hash.`);
  return commit;
}
