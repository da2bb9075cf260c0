// The same for commands: the two sides are what the user meant, and differ by nothing else.
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { passesGate } from '@perfbot/contracts';
import { expect, test } from 'vitest';
import { repository, scratch } from '../pipeline/scene.js';
import { runSuite, suitesIn } from './scene.js';

const TIME = { metrics: { time: {} }, rounds: 4 };
const COUNT = { metrics: { n: { pattern: 'n=(\\d+)' } }, rounds: 4 };
const sides = (base, head) => repository({ 'side.txt': base }, { 'side.txt': head });

test('a command that is killed once is launched again, and one that always is has failed', async () => {
  const once = `[ -e killed ] || { touch killed; kill -9 $$; }; echo n=$(cat side.txt)`;
  const { rows } = await runSuite(sides('1', '3'), {
    benchmarks: [
      { name: 'once', run: once, ...COUNT },
      { name: 'always', run: 'kill -9 $$', ...TIME },
    ],
  });
  expect(rows['once n']).toMatchObject({ verdict: 'worse', base: 1, head: 3 });
  expect(rows['always time']).toMatchObject({ verdict: 'failed', failure: { code: 'machine' } });
});

test.each([
  ['in the background', 'node server.js &'],
  ['as a daemon', 'setsid node server.js > /dev/null 2>&1 < /dev/null &'],
])('each side meets only the server that it has started %s', async (_, start) => {
  const dir = scratch();
  const [socket, pids] = [join(dir, 'server.sock'), join(dir, 'pids')];
  const files = {
    // As servers with a fixed address do, it gives way to one that is there.
    'server.js': `const fs = require('fs'), net = require('net');
      fs.appendFileSync('${pids}', process.pid + ' ');
      net.connect('${socket}').on('connect', () => (fs.writeFileSync('up', ''), process.exit())).on('error', () => {
        fs.rmSync('${socket}', { force: true });
        net.createServer((one) => one.on('error', () => {}).end('n=' + fs.readFileSync('side.txt'))).listen('${socket}', () => fs.writeFileSync('up', ''));
      });`,
    'client.js': `require('net').connect('${socket}').pipe(process.stdout);`,
  };
  const { rows } = await runSuite(repository({ ...files, 'side.txt': '1' }, { 'side.txt': '3' }), {
    benchmarks: [
      {
        name: 'api',
        prepare: ['mkdir made-once', start, 'until [ -e up ]; do sleep 0.01; done; rm up'],
        run: 'node client.js',
        ...COUNT,
      },
    ],
  });
  expect(rows['api n']).toMatchObject({ verdict: 'worse', base: 1, head: 3 });
  const started = readFileSync(pids, 'utf8').match(/\d+/g);
  expect(started.filter((pid) => existsSync(`/proc/${pid}`))).toEqual([]);
});

test("a preparation that can't be repeated after its server is refused with that reason", async () => {
  const benchmark = { name: 'api', prepare: ['sleep 60 &', 'mkdir made-once'], run: 'true', ...TIME };
  const { rows } = await runSuite(sides('1', '3'), { benchmarks: [benchmark] });
  expect(rows['api time'].failure.message).toContain('must bear being run again');
});

test('a daemon ends with the command that ran out of time', async () => {
  const pid = join(scratch(), 'pid');
  const prepare = `setsid sh -c 'echo $$ > ${pid}; exec sleep 60' > /dev/null 2>&1 &`;
  const suite = { benchmarks: [{ name: 'slow', prepare, run: 'sleep 60', timeout: '1s', ...TIME }] };
  expect((await runSuite(repository({ 'a.txt': '' }), suite)).rows['slow time'].failure.cause).toBe('time');
  // It may linger as a zombie, which has no command line.
  const commandLine = `/proc/${Number(readFileSync(pid, 'utf8'))}/cmdline`;
  expect(existsSync(commandLine) ? readFileSync(commandLine, 'utf8') : '').toBe('');
});

test("a command's outputs differ by what it steadily writes to standard output", async () => {
  const { rows } = await runSuite(sides('same\n42\n', 'same\n7\n'), {
    benchmarks: [
      { name: 'wrong', run: 'cat side.txt; date +%N >&2', ...TIME },
      { name: 'right', run: 'pwd; cat side.txt >&2', ...TIME },
      { name: 'random', run: 'cat side.txt; date +%N', ...TIME },
      { name: 'figure', run: 'echo n=$(tail -1 side.txt)', ...COUNT },
    ],
  });
  expect(Object.values(rows).map(({ outputsDiffer }) => outputsDiffer)).toEqual([true, false, false, false]);
  expect(rows['wrong time'].warnings[0]).toContain('Line 2 of its output has "42" on main, but "7" on PR');
});

test.runIf(availableParallelism() > 1)('a command that starts a process for each core gets several', async () => {
  const run = await suitesIn('process', { cores: null });
  const work = `for core in $(seq $(nproc)); do head -c 30M /dev/zero | md5sum & done; wait; echo n=$(nproc)`;
  const { rows } = await run(repository({ 'a.txt': '' }), {
    benchmarks: [{ name: 'all', run: work, ...COUNT }],
  });
  expect(rows['all n'].head).toBeGreaterThan(1);
  expect(rows['all n'].isParallel).toBe(true);
});

const goLog = (...lines) => `pkg: example.com/store\n${lines.join('\n')}\nPASS\n`;
const [PUT, GET] = ['Put', 'Get'].map((name) => `Benchmark${name}-2 \t1000\t 100 ns/op`);
const GO = { benchmarks: [{ run: 'cat side.txt', format: 'go', rounds: 4 }] };

test("a filter that matches none of another harness's results fails, and lists them", async () => {
  const report = await runSuite(sides(goLog(PUT), goLog(PUT)), GO, { request: { filters: ['Get'] } });
  expect(report.failures).toMatchObject([{ code: 'no-match', excerpt: 'example.com/store.BenchmarkPut' }]);
});

test('what the head skips in another harness is skipped, and passes no gate', async () => {
  const report = await runSuite(sides(goLog(PUT, GET), goLog(PUT, '--- SKIP: BenchmarkGet')), GO);
  expect(Object.values(report.verdicts)).toEqual(['same', 'skipped']);
  expect(passesGate(report)).toBe(false);
});
