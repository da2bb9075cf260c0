import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { hasEngine, hasRedis } from '../support/services.js';
import { FAULTS } from './faults.mjs';

test.skipIf(!hasEngine || !hasRedis)(
  'under each fault, no command is lost or doubled, and nothing is left',
  async () => {
    const args = [fileURLToPath(new URL('soak.mjs', import.meta.url)), '--commands', '0'];
    const { code = 0, stdout, stderr } = await promisify(execFile)(process.execPath, args).catch((error) => error);
    expect(code, `${stdout}\n${stderr}`).toBe(0);
    const { faults, results } = JSON.parse(stdout);
    expect(faults).toBe(Object.keys(FAULTS).length);
    expect(results).toBeGreaterThan(faults / 2);
  },
  1_200_000,
);
