import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { discoverSuites, parseConfig, suiteNames, withSuites } from '@perfbot/config';
import { CONFIG_PATH } from '@perfbot/contracts';
import { InputError } from '../input-error.js';
import { findRepository } from '../local-repository.js';
import { filesOfWorkTree } from '../repository-files.js';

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

export async function writeFirstConfig(dir: string, mayReplace: boolean): Promise<{ path: string; suites: string[] }> {
  const repository = await findRepository(dir);
  const path = join(repository, CONFIG_PATH);
  const found = await discoverSuites(await filesOfWorkTree(repository), { suggested: true });
  const text = found.length > 0 ? `${HEADING}${withSuites(null, found)}` : EXAMPLE;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text, { flag: mayReplace ? 'w' : 'wx' });
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    const isThere = code === 'EEXIST' && syscall === 'open';
    throw new InputError(
      isThere ? `${path} is already there. To replace it, add --force.` : `Can't write ${path}: ${message}.`,
    );
  }
  return { path, suites: suiteNames(parseConfig(text)) };
}
