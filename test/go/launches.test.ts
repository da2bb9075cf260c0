import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { pprofSampler } from '../../packages/harnesses/src/go/sampler.js';
import { checkout, hasGo, NEW_GO, slice } from './scene.js';

/** The samples' set-ups and clean-ups sleep this long. */
const LONG_NS = 50e6;
const ONE_RUN = ['set-up', '0', '1', '2', '3', '4'];

/** What two slices print where each has a call of its own. */
const runsOf = (slices) => slices.map(({ operations }) => [...Array(operations).keys()].join());
const lastRuns = (printed) => printed.join().split(',set-up,').slice(-2);

/** It lies in the module cache, as one that Go has fetched does. Its library is not optimised, which saves time. */
function asFetched({ scratch }) {
  const home = join(scratch, 'modules/toolchain');
  mkdirSync(join(scratch, 'modules'));
  symlinkSync(execFileSync(join(NEW_GO, 'go'), ['env', 'GOROOT'], { encoding: 'utf8' }).trim(), home);
  return {
    PATH: `${NEW_GO}:${process.env.PATH}`,
    GOROOT: home,
    GOMODCACHE: join(scratch, 'modules'),
    GOFLAGS: `'-gcflags=std=-N -l -dwarf=false'`,
  };
}

describe.each([
  { release: "the system's Go", isNew: false },
  { release: 'a new Go', isNew: true },
])('$release', ({ isNew }) => {
  const it = test.skipIf(!hasGo || (isNew && !NEW_GO));
  let [side, files] = [null, null];
  const measure = (file, name, ...counts) =>
    side.measure(files[`${file}_test.go`].program, `Benchmark${name}`, ...counts);

  beforeAll(async () => {
    if (!hasGo || (isNew && !NEW_GO)) return;
    side = checkout({}, { sample: 'features' });
    await side.build();
    files = await side.compile(isNew ? asFetched(side.sandbox.folders) : {});
  }, 300_000);

  it.for(['Classic', 'Helper', 'Sub/a_b', 'Checked', 'Parallel'])(
    '%s is one long run, with one set-up',
    async (name) => {
      const { printed, slices, last } = await measure('loops', name, 2, 3);
      expect([printed, last.type]).toEqual([ONE_RUN, 'finished']);
      expect(slices.map(({ operations, setUpNs }) => [operations, setUpNs])).toEqual([
        [2, undefined],
        [3, undefined],
      ]);
      expect(slices[0].wallNs).toBeLessThan(LONG_NS);
    },
  );

  it.for(['Sized', 'SizedByHelper', 'SizedByAssertion', 'Countdown', 'ParallelHolding', 'Metric'])(
    '%s is called for each slice, and its set-up is not timed',
    async (name) => {
      const { printed, slices } = await measure('loops', name, 2, 3);
      expect(lastRuns(printed)).toEqual(runsOf(slices));
      // This is the call less its timed part, which has no upper bound: load can make it a long batch.
      expect(slices[1].setUpNs).toBeGreaterThanOrEqual(LONG_NS);
      expect(slices[1].metrics).toEqual(name === 'Metric' ? [{ name: 'compares/op', value: 3 }] : []);
    },
  );

  it.for([
    'TwoLoops',
    'LoopOfLoops',
    'Waits',
    'DefersWait',
    'StopsAndWaits',
    'WaitsInCheck',
    'WaitsInHelper',
    'Resets',
  ])('all of the work of %s is timed', async (name) => {
    const { slices } = await measure('loops', name, 2);
    expect(slices[0].wallNs / slices[0].operations).toBeGreaterThanOrEqual(19e6);
  });

  it('makes slices long enough to hide timed work that does not grow with b.N', async () => {
    // That work is as long as a thousand calls.
    const requests = [{ type: 'select', name: 'BenchmarkFixedCost' }, slice(1), { ...slice(1), empty: true }];
    const [full, empty] = (await side.launch(files['loops_test.go'].program, requests)).slices;
    expect(full.operations).toBeGreaterThan(1000);
    expect(empty.operations).toBe(full.operations);
    expect((await measure('loops', 'NoB', 1)).last.type).toBe('finished');
  });

  it('gives every slice of a benchmark that ignores b.N the same count', async () => {
    const { slices } = await measure('loops', 'NoN', 1, 2);
    expect(slices[0].operations).toBe(slices[1].operations);
  });

  if (isNew)
    it('b.Loop and a range over b.N are one long run, unless metrics follow', async () => {
      for (const name of ['Loop', 'Range'])
        expect(await measure('new', name, 2, 3)).toMatchObject({ printed: ONE_RUN, last: { type: 'finished' } });
      const { printed, slices } = await measure('new', 'LoopMetric', 2, 3);
      expect(lastRuns(printed)).toEqual(runsOf(slices));
      expect(slices[1].metrics).toEqual([{ name: 'ns/item', value: slices[1].wallNs / slices[1].operations }]);
    });

  it("heeds the timer, and the benchmark's own time", async () => {
    const { slices } = await measure('harness', 'Timer', 2, 2, 2);
    // The runtime allocates when it starts a thread.
    const [timed] = slices.toSorted((a, b) => a.counts.allocations - b.counts.allocations);
    expect(timed.wallNs).toBeLessThan(LONG_NS);
    expect(timed.counts).toEqual({ operations: 2, allocated: 128, allocations: 2 });
    expect(timed.readings.end.cpuNs - timed.readings.start.cpuNs).toBeLessThan(LONG_NS);
    const [own] = (await measure('harness', 'OwnTime', 10)).slices;
    expect([own.wallNs, own.readings]).toEqual([70, undefined]);
  });

  it("runs TestMain and Cleanup, and no test, in the package's folder", async () => {
    const { command, env } = files['harness_test.go'].program;
    const { printed } = await side.measure({ command, env: { ...env, SHOW_MAIN: '1' } }, 'BenchmarkCleanup', 1, 1);
    expect(printed).toEqual(['before', 'data', 'after']);
  });

  it('gives a child neither its channel nor its settings', async () => {
    expect((await measure('harness', 'Child', 1)).printed).toEqual(['closed']);
  });

  it('collects no garbage between slices', async () => {
    const { printed } = await measure('harness', 'Collections', 1, 1);
    expect([printed.length > 2, new Set(printed).size]).toEqual([true, 1]);
  });

  it("lets the set-up's collection end before the calls", async () => {
    const { printed } = await measure('threads', 'Litter', 1);
    expect(printed).toEqual(['1']);
  });

  it('counts what other goroutines do after a long wait for a request', async () => {
    const requests = [{ type: 'select', name: 'BenchmarkLeftOver' }, ...Array(8).fill(slice(1))];
    const { slices, printed } = await side.launch(files['threads_test.go'].program, requests, 30);
    const counted = slices.at(-1).readings.end.cpuNs - slices[0].readings.end.cpuNs;
    expect(counted / (printed.at(-1) - printed[0])).toBeGreaterThan(0.7);
  });

  it("takes goroutines that only take turns for one thread, but not a lock's rivals", async () => {
    async function othersNs(name, count) {
      const { slices } = await measure('threads', name, ...Array(40).fill(count));
      return slices
        .slice(-8)
        .reduce((sum, { readings: { start, end } }) => sum + end.cpuNs - start.cpuNs - (end.runNs - start.runNs), 0);
    }
    // A launch decides by one short probe, which other tests' load can spoil. It then keeps its threads.
    await expect.poll(() => othersNs('Turns', 5000), { timeout: 30_000 }).toBe(0);
    expect(await othersNs('Rivals', 2)).toBeGreaterThan(0);
  });

  it('lists past benchmarks that fail, panic or exit, and says why each fails', async () => {
    const { names, skipped, faults } = await side.list(files['faults_test.go']);
    const subs = ['fatal', 'panic', 'exit', 'late', 'twice', 'twice#01'].map((name) => `BenchmarkFaults/${name}`);
    expect([names, skipped]).toEqual([[...subs, 'BenchmarkHash/outside'], ['BenchmarkFaults/skip']]);
    expect(faults[0]).toContain('no "input"');
    const reasons = {
      fatal: /faults_test.go:9: no "input"/,
      panic: /^panic: out of range\n.*Faults.*\n.*faults_test.go:10/,
      late: /third is wrong/,
    };
    for (const [name, reason] of Object.entries(reasons))
      expect((await measure('faults', `Faults/${name}`, 2, 2)).last.excerpt).toMatch(reason);
    expect((await measure('faults', 'Faults/twice#01', 1)).last.type).toBe('finished');
    expect((await measure('faults', 'Faults/skip', 1)).last.isSkipped).toBe(true);
    expect((await measure('faults', 'Faults/gone', 1)).last.message).toContain('ended before it came');
  });

  it('links again with every function on a cache line, and at other distances', async () => {
    const { program } = files['loops_test.go'];
    const layouts = [program, await program.relink(side.sandbox, 1)];
    const addresses = layouts.map(({ command }) => {
      const symbols = execFileSync('nm', [command.find((word) => word.includes('/.perfbot/'))], {
        encoding: 'utf8',
        maxBuffer: 2 ** 26,
      });
      return [...symbols.matchAll(/^(\w+) T example\.com\/sample\./gim)].map(([, hex]) => Number.parseInt(hex, 16));
    });
    expect(addresses.flat().filter((address) => address % 64 !== 0)).toEqual([]);
    expect(new Set(addresses[0].map((address, index) => addresses[1][index] - address)).size).toBeGreaterThan(10);
    expect((await side.measure(layouts[1], 'BenchmarkClassic', 2, 3)).printed).toEqual(ONE_RUN);
  });

  it("profiles only what is timed, with inlined functions and none of the harness's", async () => {
    const folder = `${side.sandbox.folders.scratch}/`;
    async function stacksOf(name) {
      const start = { type: 'start-profile', purpose: 'stacks', switchesPerf: false };
      const requests = [{ type: 'select', name }, start, slice(200), { type: 'stop-profile' }];
      await side.launch(pprofSampler.wrap(files['harness_test.go'].program, folder), requests);
      const samples = await pprofSampler.read({ readFirst: async (file) => readFileSync(folder + file) });
      return samples.map(({ frames }) => frames.map((frame) => frame.name).join(' '));
    }
    expect(await stacksOf('BenchmarkHash')).toContain('sample.BenchmarkHash sample.Hash sample.mix');
    expect((await stacksOf('BenchmarkUntimed')).filter((stack) => /mix|testing/.test(stack))).toEqual([]);
  });
});
