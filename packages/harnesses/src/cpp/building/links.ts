// The commands with which CMake has linked.
import { posix } from 'node:path';
import { z } from 'zod';
import type { BuildSandbox } from '../../harness.js';
import { FOLDER } from '../paths.js';
import { commandLine, readFile } from './commands.js';

export const linkSchema = z.object({
  folder: z.string(),
  /** The words before `-o`, which end in the objects, and those after the output. */
  before: z.array(z.string()),
  after: z.array(z.string()),
  output: z.string(),
});
export type Link = z.infer<typeof linkSchema>;

/** Profiles need the symbols, and not every linker takes a script that places them. */
const UNWANTED = /^(-s|-Wl,(-s|--strip-all|--dependency-file.*)|-fuse-ld=(gold|mold))$/;

export async function readLinks(sandbox: BuildSandbox): Promise<Link[]> {
  const links: Link[] = [];
  for (const { path } of await sandbox.files.list([`${FOLDER}/links`])) {
    const [folder = '', , ...words] = (await readFile(sandbox, path))
      .split('\0')
      .slice(0, -1)
      .filter((word) => !UNWANTED.test(word));
    const at = words.indexOf('-o');
    const output = posix.resolve(folder, words[at + 1] ?? '');
    if (at > 0) links.push({ folder, before: words.slice(0, at), after: words.slice(at + 2), output });
  }
  return links;
}

/** A file with a version in its name is found by the name that leads to it. */
export const linkOf = (links: Link[], artifact: string): Link | undefined =>
  links.find(({ output }) => output.startsWith(artifact) && /^([.-]\d[.\d]*)?$/.test(output.slice(artifact.length)));

/** The repository's own libraries must win over any of the same name that a variable leads to. */
export const linkLine = ({ folder, before, after, output }: Link): string =>
  `cd ${commandLine([folder])} && ${commandLine([...before, '-o', output, ...after, '-Wl,--disable-new-dtags'])}`;
