import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { removeFolder } from '../../../../test/support/system.js';
import { removeFrom } from './checkout.js';

test.each(['../kept', '..\\kept', 'a\\..\\../kept'])(
  'clearing %s touches nothing outside the checkout',
  async (path) => {
    const root = mkdtempSync(join(tmpdir(), 'perfbot-checkout-'));
    onTestFinished(() => removeFolder(root));
    mkdirSync(join(root, 'work'));
    writeFileSync(join(root, 'kept'), '');
    await removeFrom(join(root, 'work'), path).catch((error) =>
      expect(error.message).toContain('leaves the repository'),
    );
    expect(existsSync(join(root, 'kept'))).toBe(true);
  },
);
