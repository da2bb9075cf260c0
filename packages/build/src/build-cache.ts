import { randomUUID } from 'node:crypto';
import { mkdir, mkdtemp, readdir, readFile, rename, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { bytesOfTree, copyTree, removeTree } from '@perfbot/sandbox';

const NOTE = 'note.json';
const SMALL_SHARE = 0.0005;

const succeeds = (work: Promise<unknown>): Promise<boolean> =>
  work.then(
    () => true,
    () => false,
  );

/**
 * Finished builds, of which the least recently used go when they outgrow the limit. Jobs get copies, so none can
 * alter an entry. Entries appear and vanish by renaming, so several processes may share the folder with no lock.
 */
export class BuildCache {
  constructor(
    private readonly dir: string,
    private readonly maxBytes: number,
  ) {}

  /** Copies an entry to `destination`, which must not exist. False when there is none. */
  async restore(key: string, destination: string): Promise<boolean> {
    const entry = join(this.dir, key);
    const before = await stat(entry).catch(() => null);
    if (!before) return false;
    try {
      await utimes(entry, new Date(), new Date());
      await copyTree(join(entry, 'tree'), destination);
      // Had it been evicted meanwhile, the copy could lack files.
      if ((await stat(entry)).ino === before.ino) return true;
    } catch {
      // A damaged entry would otherwise keep its key for ever.
      await this.#evict(key, `${destination}-evicted`);
    }
    await removeTree(destination);
    return false;
  }

  /** As `store`. A full disk or an unreadable file costs the next job a build, and this job nothing. */
  async keep(key: string, tree: string, log: (line: string) => void, note?: unknown): Promise<void> {
    const why = await this.store(key, tree, note).then(
      (isKept) => (isKept ? null : 'it is larger than the cache'),
      (error) => error.message,
    );
    if (why) log(`The build is not cached: ${why}`);
  }

  /** As `keep`, for a small entry with no files. It is staged under `parent`. */
  async keepNote(key: string, parent: string, note: unknown): Promise<void> {
    const text = JSON.stringify(note);
    async function publish(entry: string): Promise<void> {
      const staging = await mkdtemp(join(parent, 'note-'));
      await writeFile(join(staging, 'bytes'), String(Buffer.byteLength(text)));
      await writeFile(join(staging, NOTE), text);
      await rename(staging, entry);
    }
    await succeeds(mkdir(this.dir, { recursive: true, mode: 0o700 }).then(() => publish(join(this.dir, key))));
  }

  /** As `noteOf`, and it counts as a use. */
  async useNote<Note>(key: string): Promise<Note | null> {
    await succeeds(utimes(join(this.dir, key), new Date(), new Date()));
    return this.noteOf(key);
  }

  /** What was stored with an entry. Null when there is none. */
  async noteOf<Note>(key: string): Promise<Note | null> {
    return readFile(join(this.dir, key, NOTE), 'utf8')
      .then(JSON.parse)
      .catch(() => null);
  }

  /**
   * Replaces any entry of that key. It is staged beside `tree`, so that a crash leaves nothing half-made in the cache.
   * False when it is too big to keep.
   */
  async store(key: string, tree: string, note: unknown = null): Promise<boolean> {
    const bytes = await bytesOfTree(tree);
    if (bytes > this.maxBytes) return false;
    await mkdir(this.dir, { recursive: true, mode: 0o700 });
    const staging = `${tree}-${randomUUID()}`;
    await this.#evict(key, staging);
    await this.#makeRoom(bytes, staging);
    await mkdir(staging);
    await copyTree(tree, join(staging, 'tree'));
    await writeFile(join(staging, 'bytes'), String(bytes));
    await writeFile(join(staging, NOTE), JSON.stringify(note));
    // It fails when another process has just stored the same build.
    await rename(staging, join(this.dir, key)).catch(() => removeTree(staging));
    return true;
  }

  /** Where an entry's files are, for reading. */
  treeOf(key: string): string {
    return join(this.dir, key, 'tree');
  }

  /** Moves a copy of the entry `original` into the cache, under the first of these keys that is free. */
  async put(keys: string[], tree: string, original: string): Promise<void> {
    const { bytes } = await this.#describe(original);
    // Copies must not push out what they are copies of.
    if (bytes * (keys.length + 1) > this.maxBytes) return;
    const staging = `${tree}-${randomUUID()}`;
    await this.#makeRoom(bytes, staging);
    await mkdir(staging);
    await rename(tree, join(staging, 'tree'));
    await writeFile(join(staging, 'bytes'), String(bytes));
    for (const key of keys) if (await succeeds(rename(staging, join(this.dir, key)))) return;
  }

  /** Moves what `put` has left out of the cache, to `destination`. False when there is none. */
  async take(key: string, destination: string, original: string): Promise<boolean> {
    const taken = `${destination}-${randomUUID()}`;
    await utimes(join(this.dir, original), new Date(), new Date()).catch(() => {});
    return (await succeeds(rename(join(this.dir, key), taken))) && succeeds(rename(join(taken, 'tree'), destination));
  }

  /** Removes what has gone unused since then. `bin` is a path on the same disk that doesn't exist. */
  dropUnusedSince(time: number, bin: string): Promise<void> {
    return this.#shrinkTo(this.maxBytes, bin, time);
  }

  /** Adding up the entries takes longer than storing a small one, which can wait for the trimming between jobs. */
  async #makeRoom(bytes: number, bin: string): Promise<void> {
    if (bytes > this.maxBytes * SMALL_SHARE) await this.#shrinkTo(this.maxBytes - bytes, bin);
  }

  async #shrinkTo(maxBytes: number, bin: string, usedSince = 0): Promise<void> {
    const entries = await Promise.all((await readdir(this.dir).catch(() => [])).map((key) => this.#describe(key)));
    let kept = 0;
    for (const { key, bytes, usedAt } of entries.sort((a, b) => b.usedAt - a.usedAt)) {
      kept += bytes;
      if (kept > maxBytes || usedAt < usedSince) await this.#evict(key, bin);
    }
  }

  async #describe(key: string): Promise<{ key: string; bytes: number; usedAt: number }> {
    try {
      const entry = join(this.dir, key);
      return { key, bytes: Number(await readFile(join(entry, 'bytes'), 'utf8')), usedAt: (await stat(entry)).mtimeMs };
    } catch {
      return { key, bytes: Infinity, usedAt: 0 };
    }
  }

  async #evict(key: string, bin: string): Promise<void> {
    await rename(join(this.dir, key), bin).catch(() => {});
    await removeTree(bin);
  }
}
