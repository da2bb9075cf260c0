import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasFailed } from '@perfbot/contracts';
import { expect, test } from 'vitest';
import { repository, scratch } from '../pipeline/scene.js';
import { runSuite, suitesIn } from '../suites/scene.js';
import { findProgram, hasEngine } from '../support/services.js';
import { countersOf, expectPlanted, imageWithPerf, perfPath } from './scene.js';

function program(rounds) {
  const loop = (name, count) => `__attribute__((noinline)) unsigned ${name}(unsigned h) {
    for (unsigned i = 0; i < ${count}; i++) { h = h * 31 + i; __asm__ volatile("" : "+r"(h)); } return h; }`;
  const input = `${loop('steady', 1e7)} ${loop('planted', rounds)} int main(int n) { return !(steady(n) + planted(n)); }`;
  const path = join(scratch(), 'mix');
  execFileSync('gcc', ['-O2', '-x', 'c', '-o', path, '-'], { input });
  return { mix: readFileSync(path) };
}

test.skipIf(!hasEngine || !perfPath || !findProgram('gcc'))(
  'a planted C function leads the profile, and only that pass gets the capability',
  async () => {
    const run = await suitesIn('docker', { profileCapability: 'SYS_ADMIN', limits: { benchmarkSeconds: 30 } });
    const mix = { name: 'mix', prepare: 'grep CapBnd /proc/self/status >> seen', run: './mix', rounds: 4 };
    const { comparisons, zip, rows } = await run(
      repository(program(1000), program(5e7)),
      { build: 'chmod +x mix; grep CapBnd /proc/self/status > seen', keep: ['seen'], benchmarks: [mix] },
      { image: await imageWithPerf(), request: { profile: { events: ['minor-faults'] } } },
    );
    const [profile] = comparisons[0].profiles;

    expectPlanted(profile, zip, 'planted', rows['mix cpu']);
    expect(profile).toMatchObject({ profiler: 'perf', notes: [] });
    expect(JSON.parse(zip[profile.raw.head]).profiles, 'the mean, and four launches').toHaveLength(5);
    expect(countersOf(profile)['minor-faults'].head).toBeGreaterThan(20);
    const seen = Object.entries(zip).filter(([path]) => path.startsWith('kept/'));
    expect(seen.map(([, text]) => String(text))).toEqual(Array(2).fill('CapBnd:\t0000000000000000\n'.repeat(2)));
  },
);

test('a profile that fails costs neither the timing nor the next profile', async () => {
  const once = { name: 'once', prepare: 'mkdir made', run: 'true', rounds: 2 };
  const { report, comparisons, rows } = await runSuite(
    repository({ a: '1' }),
    { benchmarks: [once, { name: 'fine', run: 'true', rounds: 2 }] },
    { request: { profile: { events: [] } } },
  );
  const [failed, fine] = comparisons[0].profiles;

  expect(hasFailed(report)).toBe(false);
  expect(rows['once time'].head).toBeGreaterThan(0);
  expect(failed.notes).toContainEqual(expect.stringMatching(/^Profiling failed on PR.*exited with status 1/));
  expect(countersOf(fine)['page-faults'].head).toBeGreaterThan(20);
});
