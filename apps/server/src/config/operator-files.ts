import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { MAX_CONFIG_BYTES } from '@perfbot/config';
import { fullName, type Repository } from '@perfbot/forge';
import { decodeText } from '@perfbot/formats/decode-text';

/** The operator's files, as `OWNER/NAME.yml`, by the repository's full name in lower case. */
export async function listOperatorFiles(dir: string): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const owner of (await readdir(dir)).filter((name) => /^[\w-][\w.-]*$/.test(name))) {
    const names = await readdir(join(dir, owner)).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOTDIR') return [];
      throw error;
    });
    for (const name of names) {
      const repository = /^(.+)\.ya?ml$/.exec(name)?.[1];
      if (repository) files.set(`${owner}/${repository}`.toLowerCase(), `${owner}/${name}`);
    }
  }
  return files;
}

export function operatorFileOf(files: Map<string, string>, repository: Repository): string | undefined {
  return files.get(fullName(repository).toLowerCase());
}

/** As a repository's file is read. */
export async function readOperatorFile(dir: string, name: string): Promise<{ text: string } | 'unreadable'> {
  const entry = await stat(join(dir, name));
  return entry.isFile() && entry.size <= MAX_CONFIG_BYTES
    ? { text: decodeText(await readFile(join(dir, name))) }
    : 'unreadable';
}
