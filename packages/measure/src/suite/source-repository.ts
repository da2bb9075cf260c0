// The other repository in which a suite's benchmarks live.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Suite } from '@perfbot/config';
import { StepError } from '@perfbot/harness';
import type { Layer } from '../building/build-side.js';
import { layInto } from '../building/checkout.js';
import { fetchInto, jobGit } from '../building/fetch-side.js';
import { isRemote } from '../building/git.js';
import { submoduleUrl } from '../building/submodule-url.js';
import type { JobContext } from '../job-context.js';

type Source = NonNullable<Suite['source']>;

/** One commit of it for every side. It is fetched only if a side has to be built. */
export async function pinSource(context: JobContext, source: Source): Promise<Layer & { commit: string }> {
  const url = addressOf(source.repository, context.job.source.url);
  const commit = context.job.request.suite?.sourceCommit ?? (await resolve(context, url, source));
  const folder = join(context.dir, 'source');
  return {
    commit,
    key: [url, commit, source.path],
    async layOver(checkout) {
      const log = (line: string): void => context.log.line(`[${source.repository}] ${line}`);
      if (!existsSync(folder)) await fetchInto(context, url, commit, folder, log);
      await layInto(checkout, source.path, folder);
    },
  };
}

function addressOf(repository: string, home: string): string {
  const isBeside = repository.startsWith('../');
  if (!isRemote(home)) return isBeside ? join(home, repository) : `https://github.com/${repository}.git`;
  return submoduleUrl(`${isBeside ? '' : '../../'}${repository.replace(/\.git$/, '')}.git`, home, []);
}

async function resolve(context: JobContext, url: string, { repository, ref }: Source): Promise<string> {
  if (ref && /^([\da-f]{40}|[\da-f]{64})$/.test(ref)) return ref;
  const names = ref ? [`refs/tags/${ref}^{}`, `refs/tags/${ref}`, `refs/heads/${ref}`] : ['HEAD'];
  const git = await jobGit(context, url);
  const listed = (await git(context.dir, 'ls-remote', '--', url, ...names)).split('\n').map((line) => line.split('\t'));
  const commit = names.map((name) => listed.find(([, found]) => found === name)?.[0]).find(Boolean);
  if (!commit)
    throw new StepError(`${repository} has no branch or tag ${ref ?? 'HEAD'}. A commit needs its full hash.`);
  return commit;
}
