import { generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readServerSettings } from './service-settings.js';
import { readWorkerMachine } from './worker-settings.js';

const dir = mkdtempSync(join(tmpdir(), 'perfbot-settings-'));
afterAll(() => rmSync(dir, { recursive: true }));
const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs1', format: 'pem' });
writeFileSync(join(dir, 'key.pem'), key);
writeFileSync(join(dir, 'notes.txt'), 'no key');

const REQUIRED = {
  PERFBOT_APP_ID: '12',
  PERFBOT_PRIVATE_KEY_FILE: join(dir, 'key.pem'),
  PERFBOT_OWNERS: 'acme, other',
  PERFBOT_WEBHOOK_SECRET: 'secret',
  PERFBOT_PUBLIC_URL: 'https://bench.example/bot/',
};

test('nothing secret has a default, and every missing setting is named at once', () => {
  const missing = Object.keys(REQUIRED).map((name) => `${name} is not set.`);
  expect(() => readServerSettings({})).toThrow(missing.join('\n'));
});

test('signing in takes both of its settings, or neither', () => {
  const client = { PERFBOT_CLIENT_ID: 'Iv23', PERFBOT_CLIENT_SECRET: 'hush' };
  expect(readServerSettings(REQUIRED).forges[0].signIn).toBeUndefined();
  expect(readServerSettings({ ...REQUIRED, ...client }).forges[0].signIn).toEqual({
    clientId: 'Iv23',
    clientSecret: 'hush',
  });
  for (const name of Object.keys(client)) {
    expect(() => readServerSettings({ ...REQUIRED, ...client, [name]: undefined })).toThrow(`${name} is not set.`);
  }
});

test('lists and targets are read as people write them', () => {
  const env = { PERFBOT_DENY: '@stranger acme/interns', PERFBOT_DECLARED_TARGETS: '-ARM_Big,x86_64_ubuntu24' };
  expect(readServerSettings({ ...REQUIRED, ...env })).toMatchObject({
    forges: [{ owners: ['acme', 'other'], deny: ['stranger', 'acme/interns'] }],
    publicUrl: 'https://bench.example/bot',
    declaredTargets: [
      ['arm64', 'big'],
      ['x64', 'ubuntu2404'],
    ],
  });
});

test.each([
  [{ PERFBOT_PRIVATE_KEY_FILE: join(dir, 'notes.txt') }, /^PERFBOT_PRIVATE_KEY_FILE: .* is not an RSA private key/],
  [{ PERFBOT_PRIVATE_KEY_FILE: key }, /^PERFBOT_PRIVATE_KEY_FILE: can't read that file \(\w+\)\.$/],
  [{ PERFBOT_OWNERS: ',' }, 'PERFBOT_OWNERS: names nobody'],
  [{ PERFBOT_PUBLIC_URL: 'bench.example' }, 'PERFBOT_PUBLIC_URL: expected an http'],
  [{ PERFBOT_TOKEN: 'a' }, /PERFBOT_REPOSITORIES is not set.\nPERFBOT_APP_ID: is for an App/],
  [{ PERFBOT_APP_ID: '', PERFBOT_TOKEN: 'a', PERFBOT_FETCH_TOKEN: 'a', PERFBOT_REPOSITORIES: 'a/b' }, 'only read'],
  [{ PERFBOT_WORKER_TOKEN: 'short' }, 'PERFBOT_WORKER_TOKEN: expected 16'],
  [{ PERFBOT_DEFAULT_TARGETS: 'x64_arm' }, "x64_arm can't be a target"],
  [{ PERFBOT_JOBS_PER_USER: '0' }, 'PERFBOT_JOBS_PER_USER: expected 1 or more'],
])('mistake %# names its setting', (env, message) => {
  expect(() => readServerSettings({ ...REQUIRED, ...env })).toThrow(message);
});

test('a worker with no engine runs nothing, unless the operator has allowed plain processes', async () => {
  const env = { DOCKER_HOST: `unix://${dir}/none.sock` };
  await expect(readWorkerMachine(env)).rejects.toThrow('PERFBOT_SANDBOX=process');
  expect(await readWorkerMachine({ ...env, PERFBOT_SANDBOX: 'process', PERFBOT_TAGS: 'Arm,big_box' })).toMatchObject({
    tags: ['arm64', 'big', 'box'],
    pipeline: { sandbox: { kind: 'process' } },
  });
});

test.each([
  [{ PERFBOT_TAGS: 'precise' }, "PERFBOT_TAGS: precise can't be a target"],
  [{ PERFBOT_SYSTEMS: 'noble=ubuntu:24.04' }, 'PERFBOT_SYSTEMS: expected entries such as'],
  [{ PERFBOT_WORKER_NAME: 'a:b' }, 'PERFBOT_WORKER_NAME: expected'],
])('%j is refused', async (env, message) => {
  await expect(readWorkerMachine({ PERFBOT_SANDBOX: 'process', ...env })).rejects.toThrow(message);
});
