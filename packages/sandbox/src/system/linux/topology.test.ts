import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readTopology } from './topology.js';

function sysfs(files) {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-sysfs-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), `${text}\n`);
  }
  return dir;
}

const perThread = (file, texts) => Object.fromEntries(texts.map((text, cpu) => [`system/cpu/cpu${cpu}/${file}`, text]));

test('siblings are one core, however they are numbered, and only the allowed ones count', async () => {
  const dir = sysfs(perThread('topology/thread_siblings_list', ['0,2', '1,3', '0,2', '1,3']));
  expect((await readTopology([0, 1, 3], dir)).map(({ threads }) => threads)).toEqual([[0], [1, 3]]);
});

test.each([
  ["Intel's list", { 'cpu_atom/cpus': '1' }],
  ['their capacity', perThread('cpu_capacity', [1024, 446])],
  ['their clock rate', perThread('cpufreq/cpuinfo_max_freq', [5_100_000, 3_300_000])],
])('slow cores are known by %s', async (_, files) => {
  const [fast, slow] = await readTopology([0, 1], sysfs(files));
  expect(slow.speed / fast.speed).toBeLessThan(0.7);
});
