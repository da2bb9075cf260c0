import { constants } from 'node:fs';
import { type FileHandle, lstat, open, readdir, realpath } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { StepError } from '@perfbot/contracts';
import { pathMatcher, rootsOf } from '@perfbot/contracts/globs';
import { pathOfOpen } from './system/linux/path-of-open.js';

const MAX_ENTRIES = 1_000_000;

export interface ListedFile {
  path: string;
  bytes: number;
}

/** Reads a folder in which untrusted code has run. It yields only plain files, and none from outside the folder. */
export class SandboxFiles {
  /** `root` is a real path, in a folder that the code can't write to. */
  constructor(private readonly root: string) {}

  /** The plain files that the globs match, by path. It follows a link only where a glob spells it out. */
  async list(globs: string[], skipped = ['.git']): Promise<ListedFile[]> {
    const matches = pathMatcher(globs);
    const files: ListedFile[] = [];
    let seen = 0;
    const visit = async (path: string, real: string): Promise<void> => {
      const found = await lstat(real).catch(() => null);
      if (found?.isFile() && matches(path)) files.push({ path, bytes: found.size });
      if (!found?.isDirectory()) return;
      for (const entry of await readdir(real, { withFileTypes: true }).catch(() => [])) {
        if (++seen > MAX_ENTRIES) throw new StepError(`Over a million files lie under ${globs.join(', ')}. Narrow it.`);
        // The compiled benchmarks, which lie beside their sources.
        if (entry.name.startsWith('.perfbot-')) continue;
        const inner = path === '.' ? entry.name : `${path}/${entry.name}`;
        if (entry.isDirectory() ? !skipped.includes(entry.name) : matches(inner))
          await visit(inner, join(real, entry.name));
      }
    };
    for (const path of rootsOf(globs)) {
      const real = await realpath(join(this.root, path)).catch(() => null);
      if (real !== null && this.#holds(real)) await visit(path, real);
    }
    return files.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** Null where there is no such plain file. */
  read(path: string, maxBytes: number, name = path): Promise<Buffer | null> {
    return this.#withFile(path, async (file, size) => {
      if (size > maxBytes) throw new StepError(`${name} is over the limit of ${maxBytes / 2 ** 20} MiB.`);
      return readPart(file, 0, size);
    });
  }

  async tail(path: string, bytes: number): Promise<Buffer> {
    const read = (file: FileHandle, size: number): Promise<Buffer> => readPart(file, Math.max(0, size - bytes), size);
    return (await this.#withFile(path, read)) ?? Buffer.alloc(0);
  }

  async #withFile(path: string, read: (file: FileHandle, size: number) => Promise<Buffer>): Promise<Buffer | null> {
    const real = await realpath(join(this.root, path)).catch(() => null);
    if (real === null || !this.#holds(real)) return null;
    const file = await open(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(() => null);
    if (!file) return null;
    try {
      // A process in the sandbox may have swapped a folder for a link meanwhile. The descriptor shows what was opened.
      const opened = await pathOfOpen(file, real);
      const found = await file.stat();
      return this.#holds(opened) && found.isFile() ? await read(file, found.size) : null;
    } finally {
      await file.close();
    }
  }

  #holds(real: string): boolean {
    return real === this.root || real.startsWith(this.root + sep);
  }
}

async function readPart(file: FileHandle, start: number, end: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(end - start), 0, end - start, start);
  return buffer.subarray(0, bytesRead);
}
