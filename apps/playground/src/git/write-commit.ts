import { Refusal } from '../refusal.js';
import type { CommitOptions, Files } from '../types.js';
import type { BareRepository, Signature } from './bare-repository.js';
import { readSubmodules, submodulesFile } from './submodules.js';

export interface NewCommit {
  parent: string | null;
  author: Signature;
  message: string;
  files?: Files;
  submodules?: CommitOptions['submodules'];
}

const scratchRef = 'refs/playground/scratch';

/** Stores a commit, moves no ref, and returns its id. */
export async function writeCommit(git: BareRepository, commit: NewCommit): Promise<string> {
  const { parent, author, message, submodules = {} } = commit;
  const files = { ...commit.files };
  const links = Object.entries(submodules);
  if (links.length > 0) {
    const urls = parent ? await readSubmodules(git, parent) : new Map<string, string>();
    for (const [path, { url }] of links) urls.set(path, url);
    files['.gitmodules'] ??= submodulesFile(urls);
  }

  const stream: (string | Buffer)[] = [
    `commit ${scratchRef}\nmark :1\n`,
    `committer ${author.name} <${author.email}> ${Math.floor(author.date.getTime() / 1000)} +0000\n`,
    data(Buffer.from(`${message}\n`)),
    parent ? `from ${parent}\n` : '',
  ];
  for (const [path, content] of Object.entries(files)) {
    if (content === null) {
      stream.push(`D ${quotePath(path)}\n`);
      continue;
    }
    const bytes = Buffer.from(content);
    const mode = bytes.subarray(0, 2).toString() === '#!' ? '100755' : '100644';
    stream.push(`M ${mode} inline ${quotePath(path)}\n`, data(bytes));
  }
  for (const [path, link] of links) {
    if (!/^[0-9a-f]{40}$/.test(link.commit)) throw new Refusal(422, `The submodule ${path} needs a full commit id`);
    stream.push(`M 160000 ${link.commit} ${quotePath(path)}\n`);
  }
  stream.push(`\nget-mark :1\nreset ${scratchRef}\n`);
  return git.text(['fast-import', '--quiet'], { input: Buffer.concat(stream.map((part) => Buffer.from(part))) });
}

function data(bytes: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`data ${bytes.length}\n`), bytes, Buffer.from('\n')]);
}

export function isTreePath(path: string): boolean {
  return path.split('/').every((part) => !/^(|\.|\.\.|\.git)$|\0/i.test(part));
}

function quotePath(path: string): string {
  if (!isTreePath(path)) throw new Refusal(422, `${JSON.stringify(path)} is not a path inside a repository`);
  return `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}
