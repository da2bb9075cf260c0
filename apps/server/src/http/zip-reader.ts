import type { Readable } from 'node:stream';
import { openPromise } from 'yauzl';

export interface ZipEntry {
  path: string;
  bytes: number;
}

/** The first `limit` entries, and how many there are. */
export async function listZip(zipPath: string, limit: number): Promise<{ files: ZipEntry[]; count: number }> {
  const zip = await openPromise(zipPath, { autoClose: false });
  try {
    const files: ZipEntry[] = [];
    for await (const { fileName, uncompressedSize } of zip.eachEntry()) {
      if (files.push({ path: fileName, bytes: uncompressedSize }) === limit) break;
    }
    return { files, count: zip.entryCount };
  } finally {
    zip.close();
  }
}

/** Null when there is no such entry. Nothing is unpacked to disk, and the stream yields `bytes` or fails. */
export async function openInZip(zipPath: string, path: string): Promise<{ bytes: number; stream: Readable } | null> {
  const zip = await openPromise(zipPath, { autoClose: false });
  try {
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName === path)
        return { bytes: entry.uncompressedSize, stream: await zip.openReadStreamPromise(entry) };
    }
    return null;
  } finally {
    // The file stays open until the stream has ended.
    zip.close();
  }
}
