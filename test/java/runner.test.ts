import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { findProgram } from '../support/services.js';
import { checkout } from './scene.js';

test.skipIf(!findProgram('javac'))('the runner describes values, and serves slices across iterations', async () => {
  const sandbox = checkout({});
  const probe = fileURLToPath(new URL('Probe.java', import.meta.url));
  const compile = 'javac -J-XX:TieredStopAtLevel=1 -d . "$1"/java-runner/*.java "$2"';
  await sandbox.run({ command: ['sh', '-c', compile, 'compile', sandbox.folders.tools, probe] });
  const ask = sandbox.launch({ command: ['java', '--add-opens=java.base/java.io=ALL-UNNAMED', 'perfbot.Probe'] });

  const name = 'a"\\\t\u0001é"count":9';
  const { outputs } = await ask({ type: 'call', name });
  expect(outputs).toEqual(['[1, 2]', '[2, 1]', '0.3', '["a": [1]]', '{x: 1}', '"java.lang.Object@…"', `"${name}"`]);
  expect(await ask()).toMatchObject({ type: 'selected' });

  await ask({ type: 'start-profile', purpose: 'counters', switchesPerf: false });
  const { operations, wallNs, readings } = await ask({ type: 'slice', count: 3, empty: false, readsAll: true });
  const rise = (counter) => readings.end[counter] - readings.start[counter];
  expect([operations, readings.areSums]).toEqual([7.5, true]);
  expect(wallNs).toBeGreaterThan(30e6);
  expect(rise('sleeps')).toBeGreaterThanOrEqual(3);
  expect(rise('cpuNs') - rise('runNs'), "the other thread's work").toBeGreaterThan(15e6);
  const { windows } = await ask({ type: 'stop-profile' });
  expect(windows).toHaveLength(3);
  expect(windows[1][0] - windows[0][1], 'a set-up lies between the timed stretches').toBeGreaterThan(300e6);
  expect(wallNs).toBeLessThanOrEqual(windows.reduce((total, [start, end]) => total + end - start, 0));

  expect(await ask({ type: 'slice', count: 4, empty: true, readsAll: false })).toMatchObject({ operations: 10 });
  const failed = await ask({ type: 'finish', inspect: false });
  expect(failed).toMatchObject({ type: 'failed', message: expect.stringContaining('3 iterations') });
});
