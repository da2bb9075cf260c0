import { expect, test } from 'vitest';
import { collectGarbage } from '../support/collect-garbage.js';
import { LIST, pipelineIn, repository } from './scene.js';

test('a worker keeps nothing of a job that has ended', async () => {
  const { run } = await pipelineIn('process');
  async function runJob() {
    const onLog = () => {};
    expect((await run(repository({ a: '' }), "bench('a', () => 1);", { ...LIST, onLog })).failures).toEqual([]);
    return new WeakRef(onLog);
  }
  const ofJob = await runJob();
  await expect.poll(() => collectGarbage().then(() => ofJob.deref()), { timeout: 10_000 }).toBeUndefined();
});
