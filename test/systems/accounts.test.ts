import { readPipelineSettings } from '@perfbot/pipeline';
import { expect, test } from 'vitest';
import { pipelineIn, repository } from '../pipeline/scene.js';

test("with the scheduler's accounts off, slices go by the wall clock and nothing is pinned", async () => {
  const { cores, ignoresAccounts } = readPipelineSettings({ PERFBOT_ACCOUNTS: 'off', PERFBOT_CORES: '0' });
  // One stall can spoil the fewest pairs, so it may take as many as it needs.
  const { run } = await pipelineIn('process', { cores, ignoresAccounts, limits: { benchmarkSeconds: 60 } });
  const sleep = (ms) => ({
    'index.js': `module.exports = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${ms});`,
  });
  const { comparisons, machine } = await run(repository(sleep(1), sleep(40)), "bench('sleep', require('./index.js'));");
  expect(comparisons[0].results[0].verdict).toBe('worse');
  expect(machine.pinnedCores).toEqual([]);
});
