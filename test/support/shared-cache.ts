// Runs once around all system tests.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function setUp({ provide }) {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-shared-'));
  provide('sharedCache', dir);
  return () => rmSync(dir, { recursive: true, force: true });
}
