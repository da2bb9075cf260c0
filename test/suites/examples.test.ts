import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { repository } from '../pipeline/scene.js';
import { findProgram } from '../support/services.js';
import { example, runSuite } from './scene.js';

test("the compiler's job", async () => {
  const { files, config, changed } = example('compiler');
  const commits = repository(files, changed('src/emit.js', 'FOLDS_CONSTANTS = true', 'FOLDS_CONSTANTS = false'));
  const { rows, failures } = await runSuite(commits, 'compiler', { config, params: { COPIES: '10' } });
  expect(failures).toEqual([]);
  expect(rows['incremental/emit instructions']).toMatchObject({ verdict: 'worse', difference: 20 });
  expect(rows['incremental/constants size']).toMatchObject({ verdict: 'worse', difference: 80 });
  expect(rows['incremental size'].difference).toBe(100);
  expect(rows['incremental time'].head).toBeGreaterThan(rows['incremental/parse time'].head);
  expect(rows['incremental time'].threshold).toBe(0.02);
});

test.skipIf(!findProgram('javac'))("a JVM's start-up", async () => {
  const { files, config, changed } = example('jvm-startup');
  const commits = repository(files, changed('src/Shop.java', '"In stock: "', 'java.time.Year.of(2000) + " "'));
  const { rows, logs, zip } = await runSuite(commits, 'startup', { config: config.replace('rounds: 10', 'rounds: 2') });
  expect(Object.values(rows)).toMatchObject(
    ['no-sharing', 'archive'].map((one) => ({ name: `boot(${one})`, unit: 'ns', pairs: 2 })),
  );
  expect(
    zip['rounds/boot/boot.csv']
      .trim()
      .split('\n')
      .map((line) => line.split(',').length),
  ).toEqual([5, 5, 5]);
  const [{ added, unchanged, file }] = logs;
  expect(unchanged).toBeGreaterThan(added);
  expect(zip[file]).toContain('\n+java.time.Year\n');
  expect(zip[file]).not.toMatch(/0x0000/);
});

describe('a real harness', () => {
  const { files, config: untilVerdict, changed } = example('harnesses');
  const config = untilVerdict.replace(/^( +)format:/gm, '$1rounds: 2\n$&');
  const CASES = [
    ['go', 'go/mix.go', findProgram('go')],
    ['google-benchmark', 'cpp/mix.cc', existsSync('/usr/include/benchmark/benchmark.h')],
    ['pytest', 'python/mix.py', existsSync('/usr/lib/python3/dist-packages/pytest_benchmark')],
    ['hyperfine', 'shell/mix.sh', findProgram('hyperfine')],
  ];
  for (const [suite, path, isThere] of CASES) {
    test.skipIf(!isThere)(`${suite} shows a slow-down, and only where it is`, async () => {
      const commits = repository(files, changed(path, '10000', '250000'));
      const { rows, failures } = await runSuite(commits, suite, { config, params: { PYTHON: '/usr/bin/python3' } });
      const timeOf = (word) => Object.values(rows).find((row) => row.metric === 'time' && word.test(row.name));
      expect(failures).toEqual([]);
      expect(timeOf(/mix$/i).ratio).toBeGreaterThan(5);
      expect(timeOf(/count$/i).ratio).toBeLessThan(5);
    });
  }
});
