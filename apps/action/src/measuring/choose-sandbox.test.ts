import { expect, test } from 'vitest';
import { chooseSandbox } from './choose-sandbox.js';

const choose = (system, runner, kind) =>
  chooseSandbox({ env: { RUNNER_ENVIRONMENT: runner }, event: 'issue_comment' }, kind, 'image', system);

test.each(['Windows', 'macOS'])('on %s, code runs on a hosted runner, and on another only by leave', async (system) => {
  expect(await choose(system, 'github-hosted')).toEqual({ kind: 'process' });
  await expect(choose(system, 'self-hosted')).rejects.toThrow('Set `sandbox: process`');
  expect(await choose(system, 'self-hosted', 'process')).toEqual({ kind: 'process' });
});

test('containers on Windows are refused', async () => {
  await expect(choose('Windows', 'github-hosted', 'docker')).rejects.toThrow('On Windows, code runs in no container');
});
