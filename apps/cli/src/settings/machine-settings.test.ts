import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '@perfbot/contracts';
import { expect, onTestFinished, test } from 'vitest';
import { readMachineSettings } from './machine-settings.js';

function read(text, publicUrl) {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-settings-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFileSync(join(dir, 'machines.yml'), text);
  return readMachineSettings({ PERFBOT_MACHINES: join(dir, 'machines.yml') }, publicUrl);
}

test("machines use the server's public address, or their own", async () => {
  expect((await read('\ufefftargets: []', 'https://a.example')).serverUrl).toBe('https://a.example');
  expect((await read('targets: []\nserver-url: https://b.example/', null)).serverUrl).toBe('https://b.example');
});

test.each([
  ['targets: []', null, 'need an https address'],
  ['targets: []', 'http://a.example', 'and not http://a.example'],
  ['targets: []\nserver-url: http://10.0.0.1', 'https://a.example', 'and not http://10.0.0.1'],
  ['target: []', 'https://a.example', 'line 1: target: unknown key'],
])('%j at %s is bad input', async (text, publicUrl, mistake) => {
  const error = await read(text, publicUrl).catch((thrown) => thrown);
  expect([error instanceof InputError, error.message]).toEqual([true, expect.stringContaining(mistake)]);
});
