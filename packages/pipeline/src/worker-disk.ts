import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BuildCache } from '@perfbot/build';
import {
  freeBytes,
  mebibytes,
  nameFor,
  PulledImages,
  removeOlder,
  removeTree,
  type SandboxBackend,
} from '@perfbot/sandbox';
import type { PipelineSettings } from './settings.js';

const DAY_MS = 86_400_000;
const TIDY_EVERY_MS = 3600_000;

/** What a pipeline keeps on this machine: the build cache, pulled images, the harnesses' files and one job's folder. */
export class WorkerDisk {
  readonly cache: BuildCache;
  readonly images: PulledImages;
  readonly jobDir: string;
  readonly toolsDir: string;
  #tidiedAt = 0;

  /** `root` is the real path of the settings' `dataDir`. */
  constructor(
    private readonly root: string,
    private readonly settings: PipelineSettings,
    backend: SandboxBackend,
  ) {
    this.cache = new BuildCache(join(root, 'builds'), settings.cacheBytes);
    this.images = new PulledImages(join(root, 'images'), backend);
    // Short, since programs make sockets in their temporary folders, and on macOS such a path has 103 bytes at most.
    this.jobDir = join(root, 'jobs', nameFor(settings.owner).slice(0, 10));
    this.toolsDir = join(root, 'tools');
  }

  async resetJobDir(): Promise<void> {
    await mkdir(this.jobDir, { recursive: true });
    for (const name of await readdir(this.jobDir)) await removeTree(join(this.jobDir, name));
    await mkdir(join(this.jobDir, 'data'));
    // Keeps Node from taking a package.json above the data folder for the repository's.
    await writeFile(join(this.jobDir, 'package.json'), '{}');
  }

  /** Between jobs: holds all of it to the limits, and empties the cache where the disk is full. */
  async tidy(): Promise<void> {
    const now = Date.now();
    if (this.images.hasGrown || now - this.#tidiedAt > TIDY_EVERY_MS) {
      this.#tidiedAt = now;
      const usedSince = now - this.settings.cacheDays * DAY_MS;
      await this.cache.dropUnusedSince(usedSince, this.jobDir);
      await this.images.shrink(this.settings.imageBytes, usedSince);
      // Another worker's job may use these for up to a week.
      for (const name of ['tools', 'jobs'])
        await removeOlder(join(this.root, name), Math.min(usedSince, now - 7 * DAY_MS));
    }
    if (await this.lackOfRoom()) await this.cache.dropUnusedSince(Infinity, this.jobDir);
  }

  async lackOfRoom(): Promise<string | null> {
    const free = await freeBytes(this.root);
    return free < 2 * this.settings.limits.spareBytes
      ? `The worker's disk is full: ${mebibytes(free)} are free.`
      : null;
  }
}
