// What the quick tests may count on. They run on Linux, macOS and Windows, and under Wine.
import { mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const isUnix = process.platform !== 'win32';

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
