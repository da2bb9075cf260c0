import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { addSettingsFile } from './settings-file.js';

test.each(['\n', '\r\n', '\r'])('lines that end in %j are read, and the environment wins', async (lineBreak) => {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-settings-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const env = { PERFBOT_SETTINGS: join(dir, 'perfbot.env'), PERFBOT_PORT: '1' };
  const lines = ['\uFEFF# Ours', 'PERFBOT_PORT=2', "export PERFBOT_OWNERS='a b'", 'PERFBOT_NAME=bot'];
  writeFileSync(env.PERFBOT_SETTINGS, lines.join(lineBreak));
  await addSettingsFile(env);
  expect(env).toMatchObject({ PERFBOT_PORT: '1', PERFBOT_OWNERS: 'a b', PERFBOT_NAME: 'bot' });
});
