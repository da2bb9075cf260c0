import { renderMarkdown, renderTerminal } from '@perfbot/report';
import { expect, test } from 'vitest';
import { pipelineIn, repository } from '../pipeline/scene.js';
import { runSuite } from '../suites/scene.js';
import { hasEngine } from '../support/services.js';
import { countersOf, expectPlanted, namesIn, perfPath } from './scene.js';

/** Larger numbers would be allocated too, until V8 has optimised the loop. */
const loop = (name, rounds) =>
  `export function ${name}(h) { for (let i = 0; i < ${rounds}; i++) h = (h * 31 + i) & 0xffffff; return h; }\n`;
const library = (rounds, length) => ({
  'package.json': { name: 'kit', type: 'module', main: 'index.js' },
  'index.js': `${loop('steady', 5000)}${loop('planted', rounds)}${loop('setUp', 5000)}
    export const work = (h) => new Array(${length}).fill(steady(h) + planted(h) > 0 ? 1 : 2);`,
});
const commits = () => repository(library(10, 100), library(40_000, 200));
const arrayOf = (length) => 48 + 8 * length;

test.skipIf(!hasEngine)('a planted function leads the profile, in a container that has no perf', async () => {
  const { run } = await pipelineIn('docker');
  const code = `import { work, setUp } from 'kit'; bench('work', work, { input: () => setUp(1) & 7 });`;
  const { report, files, rows } = await run(commits(), code, { request: { profile: { events: [] } } });
  const [profile] = report.comparisons[0].profiles;

  expectPlanted(profile, files, 'planted', rows.work);
  expect(profile).toMatchObject({ name: 'work', profiler: 'v8', functions: { 0: { file: 'index.js' } } });
  expect(namesIn(files, profile.raw.base)).toContain('steady');
  for (const raw of Object.values(profile.raw)) expect(namesIn(files, raw).join()).not.toMatch(/setUp|Immediate/);
  const { allocated, collections } = countersOf(profile);
  expect(allocated.base / arrayOf(100)).toBeCloseTo(1, 1);
  expect(allocated.head / arrayOf(200)).toBeCloseTo(1, 1);
  expect(collections.base).toBeGreaterThan(0);
  expect(JSON.parse(files[profile.raw.head]).profiles.length, 'a short budget buys fewer launches').toBeLessThan(5);
  expect(profile.notes).toEqual([expect.stringMatching(/the image lacks perf.*PERFBOT_PROFILE_CAPABILITY/)]);
  expect(renderMarkdown(report)).toContain('| `planted` in `index.js` |');
});

test.skipIf(!perfPath)(
  "a file's benchmark is counted for its calls alone, and buffers are not passed off as free",
  async () => {
    const file = `import { bench, run } from 'mitata';
    import { steady } from './index.js';
    const touch = (pages) => Buffer.alloc(pages * 4096, 1);
    globalThis.kept = touch(20_000);
    bench('looped', (state) => { for (const _ of state) steady(Buffer.alloc(1000).length); });
    await run();`;
    const suite = { benchmarks: [{ javascript: 'work.bench.js' }] };
    const { comparisons, zip } = await runSuite(repository({ ...library(1, 1), 'work.bench.js': file }), suite, {
      request: { profile: { events: ['task-clock', 'no-such-event'] } },
    });
    const [profile] = comparisons[0].profiles;

    expect(profile).toMatchObject({ name: 'work.bench.js > looped', graphs: { base: null, differential: null } });
    expect(profile.functions).toContainEqual(expect.objectContaining({ name: 'steady', file: 'index.js', base: null }));
    expect(zip[profile.graphs.head]).toContain('<!doctype html>');
    expect(zip['reproduce.sh']).toContain('--profile --perf-events task-clock,no-such-event');
    // Start-up and warm-up take several times as long as the calls that are counted.
    const counters = countersOf(profile);
    expect(counters['task-clock'].head / counters['cpu-time'].head).toBeGreaterThan(0.5);
    expect(counters['task-clock'].head / counters['cpu-time'].head).toBeLessThan(2);
    expect(counters.allocated).toBeUndefined();
    expect(profile.notes).toEqual([
      expect.stringContaining("can't count no-such-event"),
      expect.stringContaining('buffers'),
    ]);
  },
);

test('where each call is timed alone, its hooks are left out of the stacks and the allocated bytes', async () => {
  const file = `import { Bench } from 'tinybench';
    import { setUp, work } from './index.js';
    const beforeEach = () => (globalThis.kept = new Array(3000).fill(setUp(1)));
    await new Bench().add('hooked', () => work(1), { beforeEach }).run();`;
  const suite = { benchmarks: [{ javascript: 'work.bench.js' }] };
  const sides = repository({ ...library(100_000, 1000), 'work.bench.js': file });
  const { comparisons, report, zip } = await runSuite(sides, suite, { request: { profile: { events: [] } } });
  const [profile] = comparisons[0].profiles;

  expect(countersOf(profile).allocated.head / arrayOf(1000)).toBeCloseTo(1, 0);
  const timeIn = (name) => profile.functions.find((one) => one.name === name)?.head ?? 0;
  expect(timeIn('setUp')).toBeLessThan(timeIn('planted') / 50);

  const shown = (filesDir) => renderTerminal(report, { color: false, columns: 120, filesDir });
  const [, folder] = /Flame graphs: out\/(.+)/.exec(shown('out'));
  expect(Object.keys(zip)).toContain(`${folder}head.html`);
  expect(shown(undefined)).not.toContain('Flame graphs');
});
