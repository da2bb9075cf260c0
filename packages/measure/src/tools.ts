import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, readFile, rename, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { removeTree } from './folders.js';

export interface Tools {
  folder: string;
  /** Changes with the content of any tool. */
  hash: string;
}

/** Copies a harness's files to where a sandbox can mount them, once for each content. */
export async function installTools(files: Record<string, string>, parent: string): Promise<Tools> {
  const hash = await hashOf(files);
  const folder = join(parent, hash);
  if (!existsSync(folder)) {
    await mkdir(parent, { recursive: true });
    const staging = await mkdtemp(`${folder}-`);
    for (const [name, source] of Object.entries(files)) {
      await cp(source, join(staging, name), { recursive: true, dereference: true });
    }
    await promisify(execFile)('chmod', ['-R', 'a+rX', staging]);
    // It fails when another process got there first, with the same content.
    await rename(staging, folder).catch(() => removeTree(staging));
  }
  return { folder, hash };
}

async function hashOf(files: Record<string, string>): Promise<string> {
  const hash = createHash('sha256');
  const add = async (name: string, path: string): Promise<void> => {
    if (!(await stat(path)).isDirectory()) return void hash.update(`${name}\0`).update(await readFile(path));
    for (const entry of (await readdir(path)).sort()) await add(`${name}/${entry}`, join(path, entry));
  };
  for (const [name, path] of Object.entries(files)) await add(name, path);
  return hash.digest('hex').slice(0, 32);
}
