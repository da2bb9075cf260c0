import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { outcomeOf } from './check.js';
import { providerChecks } from './provider-checks.js';

async function checksOf(target, publicUrl) {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-machines-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFileSync(join(dir, 'machines.yml'), `targets: [{ tags: arm64, ${target} }]`);
  return providerChecks({ PERFBOT_MACHINES: join(dir, 'machines.yml'), PERFBOT_PUBLIC_URL: publicUrl });
}

test.each([
  ['provider: actions, repository: acme/runners', 'http://localhost:8000', 'warning'],
  ['provider: actions, repository: acme/runners', 'https://perfbot.example', 'ok'],
  ['provider: executable, path: local.sh', 'http://localhost:8000', 'ok'],
])('with %s, the address %s is: %s', async (target, publicUrl, status) => {
  const [general] = await checksOf(target, publicUrl);
  expect((await outcomeOf(general)).status).toBe(status);
});

test("a mistake in a target's env fails its check", async () => {
  const target = 'provider: executable, path: local.sh, env: { PERFBOT_CORES: all }';
  const [, check] = await checksOf(target, 'https://perfbot.example');
  expect((await outcomeOf(check)).findings).toEqual([
    { status: 'failed', message: expect.stringContaining('PERFBOT_CORES: expected a list') },
  ]);
});
