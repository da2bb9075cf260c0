import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { copyForAll, moveTree, removeTree } from './system/trees.js';

export interface Tools {
  folder: string;
  /** Changes with the content of any tool. */
  hash: string;
}

/** perfbot's own files are read once, as its code is. */
const hashes = new Map<string, string>();

/** Copies a harness's files to where a sandbox can mount them, once for each content. */
export async function installTools(files: Record<string, string>, parent: string): Promise<Tools> {
  const key = JSON.stringify(files);
  const hash = hashes.get(key) ?? hashOf(files);
  hashes.set(key, hash);
  const folder = join(parent, hash);
  if (!existsSync(folder)) {
    await mkdir(parent, { recursive: true });
    const staging = await mkdtemp(`${folder}-`);
    const copies = Object.entries(files).map(([name, source]) => [source, join(staging, name)] as const);
    for (const [, destination] of copies) await mkdir(dirname(destination), { recursive: true });
    await copyForAll(copies, staging);
    try {
      moveTree(staging, folder);
    } catch {
      // Another process got there first, with the same content.
      await removeTree(staging);
    }
  }
  // Its date tells that it is still in use.
  await utimes(folder, new Date(), new Date());
  return { folder, hash };
}

function hashOf(files: Record<string, string>): string {
  const hash = createHash('sha256');
  const add = (name: string, path: string): void => {
    if (!statSync(path).isDirectory()) hash.update(`${name}\0`).update(readFileSync(path));
    else for (const entry of readdirSync(path).sort()) add(`${name}/${entry}`, join(path, entry));
  };
  // A published library's version stands for its megabytes.
  for (const [name, path] of Object.entries(files))
    add(name, name.startsWith('node_modules/') ? join(path, 'package.json') : path);
  return hash.digest('hex').slice(0, 32);
}
