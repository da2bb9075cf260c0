import { statfs } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { bytesOfTree } from './system/trees.js';

const LOOK_MS = 250;
const SPARE_FILES = 1000;

export interface DiskLimits {
  /** For all of a job's files. */
  diskBytes: number;
  /** What must stay free on the disk. */
  spareBytes: number;
}

export const mebibytes = (bytes: number): string => `${Math.round(bytes / 2 ** 20).toLocaleString('en')} MiB`;

/** A disk that can take no more files has no room, whatever its bytes say. */
export async function freeBytes(folder: string): Promise<number> {
  const { bavail, bsize, files, ffree } = await statfs(folder);
  return files > 0 && ffree < SPARE_FILES ? 0 : bavail * bsize;
}

/**
 * Resolves with the reason once a job's folder has outgrown its limit or the disk, and with null when the signal aborts.
 * Adding up files would disturb the timing, so that is done only when the disk as a whole has lost enough room.
 */
export async function guardDisk(
  folder: string,
  { diskBytes, spareBytes }: DiskLimits,
  signal: AbortSignal,
): Promise<string | null> {
  let [lastFree, mostUsed] = [await freeBytes(folder), 0];
  while (await sleep(LOOK_MS, true, { signal }).catch(() => false)) {
    const free = await freeBytes(folder);
    mostUsed += Math.max(0, lastFree - free);
    lastFree = free;
    if (mostUsed <= diskBytes && free >= spareBytes) continue;
    mostUsed = await bytesOfTree(folder);
    if (mostUsed > diskBytes) return `The job's files outgrew the limit of ${mebibytes(diskBytes)}.`;
    if (free < spareBytes) return `The worker's disk is full. The job's files took ${mebibytes(mostUsed)} of it.`;
  }
  return null;
}
