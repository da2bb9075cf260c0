import { mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SandboxFiles } from '@perfbot/sandbox';
import { expect, onTestFinished, test } from 'vitest';
import { hasLinks } from '../../../../test/support/system.js';
import { readInputs } from './install-folder.js';

test.runIf(hasLinks)(
  "an install's inputs are limited in all, and a link counts as the file that it leads to",
  async () => {
    const dir = realpathSync(mkdtempSync(join(tmpdir(), 'perfbot-inputs-')));
    onTestFinished(() => rmSync(dir, { recursive: true }));
    writeFileSync(join(dir, 'a'), Buffer.alloc(2 ** 20));
    symlinkSync('a', join(dir, 'b'));
    const read = (files, texts = {}) =>
      readInputs({ files, texts }, new SandboxFiles(dir), { files: 2, bytes: 2 ** 20 });
    expect([...(await read(['a', 'absent'])).keys()]).toEqual(['a']);
    await expect(read(['a', 'b'])).rejects.toThrow(/limit of 1 MiB.*set build/);
    await expect(read(['c', 'd'], { e: '' })).rejects.toThrow('limit of 2 files');
  },
);
