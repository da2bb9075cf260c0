import { basename } from 'node:path';
import { DEFAULT_LANGUAGE } from '@perfbot/harnesses';
import type { Playground, PullRequest } from '@perfbot/playground';

export const MAINTAINER = 'maintainer';
export const SAMPLE_BENCHMARKS = ['unique', 'slugify', 'checksum'];

const MAX_BRANCHES = 100;
const { examples } = DEFAULT_LANGUAGE;

/** One function gets faster, one slower, and one is left alone. */
export async function openSamplePull(github: Playground): Promise<{ pull: PullRequest; command: string }> {
  const { files, change, snippet } = await examples.playground();
  const repository = await github.createRepository('sample/textkit', { files, permissions: { [MAINTAINER]: 'admin' } });
  const message = 'Find unique words with a set, and keep accented letters in slugs';
  await repository.commit({ as: MAINTAINER, branch: 'sets-and-accents', message, files: change });
  const command = `@perfbot -${process.arch}\n\n\`\`\`${examples.tag}\n${snippet}\`\`\``;
  const body = '`unique` should be faster now, and `slugify` has more to do. `checksum` is as it was.';
  const pull = await repository.openPull({ as: MAINTAINER, head: 'sets-and-accents', body, suggestedComment: command });
  return { pull, command };
}

/** Copies a local repository, opens a pull request for each branch that is ahead, and returns lines that say so. */
export async function offerBranches(github: Playground, dir: string): Promise<string[]> {
  const name =
    basename(dir)
      .replace(/\.git$/, '')
      .replace(/[^\w-]+/g, '-') || 'repository';
  const repository = await github.createRepository(`${MAINTAINER}/${name}`, { importFrom: dir });
  const branches = (await repository.branches()).filter((branch) => branch !== repository.defaultBranch);
  const lines = [`Your branches, against ${repository.defaultBranch}: ${repository.url}`];
  for (const head of branches.slice(0, MAX_BRANCHES)) {
    const opening = repository.openPull({ as: MAINTAINER, head, suggestedComment: '@perfbot' });
    const outcome = await opening.then(({ url }) => url).catch((error) => `left out. ${error.message}`);
    lines.push(`  ${head}: ${outcome}`);
  }
  if (branches.length === 0) lines.push('  There is no other branch to compare it with.');
  if (branches.length > MAX_BRANCHES) lines.push(`  Only the first ${MAX_BRANCHES} of ${branches.length} are offered.`);
  return lines;
}
