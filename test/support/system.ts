// What the quick tests may count on. They run on Linux, macOS and Windows, and under Wine.
import { mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const isUnix = process.platform !== 'win32';

/** It has no links, no keep-alive for a connection, and a git with no scripts. */
export const isWine = !isUnix && 'WINEPREFIX' in process.env;

/** Windows removes nothing that is still held, as a closed database is by SQLite's driver, and its first folder by esbuild. */
export function removeFolder(dir) {
  try {
    rmSync(dir, { recursive: true });
  } catch (error) {
    if (isUnix) throw error;
  }
}

/** Windows lets only some users make symbolic links, and Wine none. */
export const hasLinks = (() => {
  if (isUnix) return true;
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-links-'));
  try {
    writeFileSync(join(dir, 'file'), '');
    symlinkSync('file', join(dir, 'link'));
    return Boolean(realpathSync(join(dir, 'link')));
  } catch {
    return false;
  } finally {
    rmSync(dir, { recursive: true });
  }
})();
