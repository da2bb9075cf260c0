import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Playground, PullRequest } from '@perfbot/playground';

export const MAINTAINER = 'maintainer';
export const SAMPLE_BENCHMARKS = ['unique', 'slugify', 'checksum'];

const MAX_BRANCHES = 100;
const OWN_SNIPPET = `import { bench } from 'perfbot';
// import { parse } from './index.js';

bench('parse', () => JSON.parse('[1, 2, 3]'));
`;

const sample = (path: string): Promise<string> => readFile(new URL(`../../samples/${path}`, import.meta.url), 'utf8');
const commandWith = (snippet: string): string => `@perfbot -${process.arch}\n\n\`\`\`js\n${snippet}\`\`\``;

/** One function gets faster, one slower, and one is left alone. */
export async function openSamplePull(github: Playground): Promise<{ pull: PullRequest; command: string }> {
  const files = { 'package.json': await sample('main/package.json'), 'index.js': await sample('main/index.js') };
  const repository = await github.createRepository('sample/textkit', { files, permissions: { [MAINTAINER]: 'admin' } });
  const message = 'Find unique words with a set, and keep accented letters in slugs';
  const change = { 'index.js': await sample('pull/index.js') };
  await repository.commit({ as: MAINTAINER, branch: 'sets-and-accents', message, files: change });
  const command = commandWith(await sample('snippet.js'));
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
    const opening = repository.openPull({ as: MAINTAINER, head, suggestedComment: commandWith(OWN_SNIPPET) });
    const outcome = await opening.then(({ url }) => url).catch((error) => `left out. ${error.message}`);
    lines.push(`  ${head}: ${outcome}`);
  }
  if (branches.length === 0) lines.push('  There is no other branch to compare it with.');
  if (branches.length > MAX_BRANCHES) lines.push(`  Only the first ${MAX_BRANCHES} of ${branches.length} are offered.`);
  return lines;
}
