import { constants, existsSync } from 'node:fs';
import { access, cp, link, mkdir, readdir, readFile, stat, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { StepError } from '@perfbot/contracts';
import type { FileChoice, Files } from './files.js';
import { executable } from './paths.js';
import { IS_WINDOWS } from './system.js';
import { moveTree, removeTree } from './trees.js';

/** A string can hold no more. */
const MAX_SEARCHED_BYTES = 500 * 1024 ** 2;

function matcher(patterns: string[]): (name: string) => boolean {
  const sources = patterns.map((one) =>
    one
      .replace(/[.+^${}()|\\]/g, '\\$&')
      .replace(/\?/g, '.')
      .replace(/\*/g, '.*'),
  );
  const any = new RegExp(`^(?:${sources.join('|')})$`, 's');
  return (name) => any.test(name);
}

const byNumber = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

const namesIn = async (dir: string): Promise<string[]> =>
  (await readdir(dir).catch(() => [])).filter((name) => !name.startsWith('.')).sort(byNumber);

/** The paths that a shell would make of a pattern with `/` between names, and that exist. Versions come in order. */
export async function expand(pattern: string, root = '.'): Promise<string[]> {
  let paths = [''];
  for (const part of pattern.split('/')) {
    const namesAt = async (path: string): Promise<string[]> =>
      part.includes('*') ? (await namesIn(resolve(root, path))).filter(matcher([part])) : [part];
    paths = (
      await Promise.all(paths.map(async (path) => (await namesAt(path)).map((name) => `${path}${name}/`)))
    ).flat();
  }
  return paths.map((path) => path.slice(0, -1)).filter((path) => existsSync(resolve(root, path)));
}

/** Anything but a plain file, such as a pipe, might never end. */
async function textOf(path: string): Promise<string> {
  const found = await stat(path).catch(() => null);
  return found?.isFile() && found.size < MAX_SEARCHED_BYTES ? readFile(path, 'utf8') : '';
}

/** On Windows that takes no privilege, and a disk with no links gets a copy. */
async function linkTo(target: string, path: string, isFolder: boolean): Promise<void> {
  if (!IS_WINDOWS) return symlink(target, path);
  await (isFolder ? symlink(target, path, 'junction') : link(target, path)).catch(() =>
    cp(target, path, { recursive: true }),
  );
}

/** With this process's own calls, and so on any system. */
export function hostFiles(work: string): Files {
  const at = (path: string): string => resolve(work, path);

  async function* walk({ under = '.', names, skipped = [] }: FileChoice): AsyncGenerator<string> {
    const [isWanted, isSkipped] = [matcher(names), matcher(skipped)];
    const folders = [''];
    for (const folder of folders) {
      for (const entry of await readdir(join(at(under), folder), { withFileTypes: true }).catch(() => [])) {
        if (isSkipped(entry.name)) continue;
        if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
        else if (entry.isFile() && isWanted(entry.name)) yield folder + entry.name;
      }
    }
  }

  async function* matches(choice: FileChoice, pattern: RegExp): AsyncGenerator<{ path: string; line: string }> {
    const inAnyLine = new RegExp(pattern.source, 'm');
    for await (const path of walk(choice)) {
      const text = await textOf(join(at(choice.under ?? '.'), path));
      if (inAnyLine.test(text)) for (const line of text.split(/\r?\n/)) if (pattern.test(line)) yield { path, line };
    }
  }

  async function all<Item>(items: AsyncGenerator<Item>): Promise<Item[]> {
    const list: Item[] = [];
    for await (const item of items) list.push(item);
    return list;
  }

  const missingIn = async (from: string, to: string): Promise<string[]> =>
    (await namesIn(at(from))).filter((name) => existsSync(join(at(from), name)) && !existsSync(join(at(to), name)));

  const files: Files = {
    read: (path) => textOf(at(path)),
    take: (path) => textOf(at(path)).finally(() => removeTree(at(path))),
    write: (path, text) => writeFile(at(path), text),
    async makeFolder(to, from) {
      await removeTree(at(to));
      await (from ? cp(at(from), at(to), { recursive: true }) : mkdir(at(to), { recursive: true }));
    },
    async move(from, to) {
      await mkdir(dirname(at(to)), { recursive: true });
      moveTree(at(from), at(to));
    },
    async moveMissing(from, to) {
      await mkdir(at(to), { recursive: true });
      for (const name of await missingIn(from, to)) moveTree(join(at(from), name), join(at(to), name));
    },
    async linkMissing(from, to, skipped) {
      for (const name of await missingIn(from, to)) {
        const target = join(at(from), name);
        if (matcher(skipped)(name) || (at(to) + sep).startsWith(target + sep)) continue;
        await linkTo(target, join(at(to), name), (await stat(target)).isDirectory());
      }
    },
    async keepOnly(kept) {
      for (const name of await readdir(work)) if (name !== kept) await removeTree(at(name));
    },
    find: async (choice) => (await all(walk(choice))).sort(),
    search: (choice, pattern) => all(matches(choice, pattern)),
    contain: async (choice, pattern) => !(await matches(choice, pattern).next()).done,
    async executables(pattern) {
      const found: string[] = [];
      for (const path of await expand(executable(pattern), work)) {
        const mayRun = await access(at(path), constants.X_OK).then(
          () => true,
          () => false,
        );
        if (mayRun && (await stat(at(path))).isFile()) found.push(path);
      }
      return found;
    },
  };

  // What fails here is the repository's doing, as when it has a file where a folder must go.
  const blaming =
    (work: (...args: unknown[]) => Promise<unknown>) =>
    (...args: unknown[]) =>
      work(...args).catch(({ message, code }: NodeJS.ErrnoException) => {
        const blame = code === 'ENOSPC' ? 'machine' : undefined;
        throw new StepError("The checkout's files are not as perfbot needs them.", message, 'error', blame);
      });
  return Object.fromEntries(Object.entries(files).map(([name, one]) => [name, blaming(one)])) as unknown as Files;
}
