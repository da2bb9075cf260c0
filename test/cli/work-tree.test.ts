import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, repository, scratch, writeFiles } from '../pipeline/scene.js';
import { BIN, commandEnvironment } from '../support/command.js';

const CONFIG = '.github/perfbot.yml';
const RUN = ['run', '--sandbox', 'process'];

function runnerIn(cwd) {
  const options = { cwd, env: commandEnvironment(), encoding: 'utf8' } as const;
  return (...args) => spawnSync(BIN, [...RUN, ...args], options);
}

test('with no flags, edits are measured, in a submodule too, and the run can be repeated', () => {
  const { dir } = repository({ [CONFIG]: 'suites: { s: { benchmarks: { name: all, size: [own, library/file] } } }' });
  git(dir, 'submodule', 'add', repository({ file: 'x'.repeat(100) }).dir, 'library');
  git(writeFiles(dir, { own: 'x'.repeat(100) }), 'add', '-A');
  git(dir, 'commit', '-m', 'Library');
  writeFiles(dir, { own: 'x'.repeat(200), 'library/file': 'x'.repeat(400) });
  const out = scratch();

  const { stdout, stderr } = runnerIn(join(dir, '.github'))('--out', out);
  expect(stdout).toMatch(/^Comparing the work tree against main .*the work tree \(head\).*200 B +600 B/s);
  expect(stderr).toMatch(/^ {2}all .*200 B +600 B .*larger$/m);
  const repeated = spawnSync('sh', [join(out, 'reproduce.sh'), dir], { env: commandEnvironment(), encoding: 'utf8' });
  expect(repeated.stdout).toMatch(/200 B +600 B/);
});

test('--list names the benchmarks of untracked files, and says which file is broken', () => {
  const { dir } = repository({ 'index.js': '' });
  const call = (name) => `bench('${name}', () => process.exit(9));`;
  writeFiles(dir, { 'a.bench.js': call('one') + call('two') });
  const run = runnerIn(dir);
  expect(run('--list')).toMatchObject({ status: 0, stdout: 'a.bench.js > one\na.bench.js > two\n' });

  writeFiles(dir, { 'b.bench.js': `${call('three')} throw new Error('broken');` });
  const { status, stdout, stderr } = run('--list', '--json', '--filter', 'two');
  expect([status, JSON.parse(stdout).benchmarks]).toEqual([0, [{ name: 'a.bench.js > two' }]]);
  expect(stderr).toMatch(/b\.bench\.js.*Error: broken/s);
});

test('Ctrl-C prints and writes what has been measured', async () => {
  const suites = `suites:
  first: { benchmarks: [{ name: done, size: file }, { name: endless, run: sleep 600 }] }
  second: { benchmarks: { name: never, size: file } }`;
  const { dir } = repository({ [CONFIG]: suites, file: 'x' });
  writeFiles(dir, { file: 'xxxx' });
  const out = scratch();
  const child = spawn(BIN, [...RUN, '--out', out], { cwd: dir, env: commandEnvironment(), detached: true });
  let printed = '';
  child.stdout.on('data', (text) => (printed += text));
  child.stderr.on('data', (text) => /Measuring endless/.test(text) && process.kill(-child.pid, 'SIGINT'));

  expect(await once(child, 'close')).toEqual([130, null]);
  expect(printed).toMatch(/first: done .*larger.*Measuring was stopped/s);
  const { comparisons, failures } = JSON.parse(readFileSync(join(out, 'report.json'), 'utf8'));
  expect(comparisons[0].results).toMatchObject([{ name: 'first: done', ratio: 4 }]);
  expect(failures).toMatchObject([{ code: 'stopped' }, { code: 'stopped', message: 'second: Nothing was measured.' }]);
});

test('a script that can’t be sliced is named, with a line that runs it', () => {
  const { dir } = repository({ 'bench/it is.js': 'console.time();' });
  const { status, stderr } = runnerIn(dir)();
  expect([status, stderr]).toEqual([2, expect.stringContaining("bench/it is.js looks like a benchmark, but can't")]);
  const line = /^ {2}perfbot (run --command .*)/m.exec(stderr)[1];
  const options = { cwd: dir, env: commandEnvironment(), encoding: 'utf8' } as const;
  const listed = spawnSync('sh', ['-c', `"$0" ${line} --sandbox process --list`, BIN], options);
  expect(listed).toMatchObject({ status: 0, stdout: "node 'bench/it is.js'\n" });
});
