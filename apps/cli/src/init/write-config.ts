import { join } from 'node:path';
import { discoverSuites, parseConfig, suiteNames, withSuites } from '@perfbot/config';
import { CONFIG_PATH } from '@perfbot/contracts';
import { findRepository } from '../local-repository.js';
import { filesOfWorkTree } from '../repository-files.js';
import { writeNew } from './write-new.js';

const HEADING = '# What perfbot measures in this repository. After an edit, check it with `perfbot doctor`.\n';

const EXAMPLE = `${HEADING}# No benchmarks were found. A suite looks like this:

# suites:
#   speed:
#     build: make
#     benchmarks:
#       - name: start-up
#         run: ./program --version
#       - name: program
#         size: program
`;

async function writeFirstConfig(dir: string, mayReplace: boolean): Promise<{ path: string; suites: string[] }> {
  const repository = await findRepository(dir);
  const path = join(repository, CONFIG_PATH);
  const found = await discoverSuites(await filesOfWorkTree(repository));
  const text = found.length > 0 ? `${HEADING}${withSuites(null, found)}` : EXAMPLE;
  await writeNew({ [path]: text }, mayReplace);
  return { path, suites: suiteNames(parseConfig(text)) };
}

export async function init({
  repo,
  force = false,
  json,
}: {
  repo: string;
  force?: boolean;
  json?: boolean;
}): Promise<void> {
  const { path, suites } = await writeFirstConfig(repo, force);
  if (json) console.log(JSON.stringify({ path, suites }, null, 2));
  else if (suites.length === 0) console.log(`Found no benchmarks, so ${path} has an example to start from.`);
  else {
    console.log(`Wrote ${path}, with ${suites.length === 1 ? 'the suite' : 'the suites'} ${suites.join(', ')}.`);
    console.log(`Commit it, and try: perfbot run --base HEAD~1 --head HEAD --suite ${suites[0]}`);
  }
}
