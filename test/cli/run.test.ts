import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { reportSchema } from '@perfbot/contracts';
import { expect, test } from 'vitest';
import { repository, scratch, writeFiles } from '../pipeline/scene.js';
import { BIN, commandEnvironment } from '../support/command.js';

const SIDES = ['--base', 'HEAD~1', '--head', 'HEAD'];

const library = (rounds) => ({
  'index.js': `exports.work = () => { let h = 0; for (let i = 0; i < ${rounds}; i++) h = (h * 31 + i) | 0; exports.last = h; };`,
});
const SNIPPET = "const { work } = require('./index.js');\nbench('wörk', () => work());\n";

function perfbot(cwd, args, env = { PERFBOT_BENCHMARK_SECONDS: '0.1' }) {
  return spawnSync(BIN, ['run', ...args], { cwd, env: commandEnvironment(env), encoding: 'utf8' });
}

const snippetFile = (content, name = 'snippet.js') => join(writeFiles(scratch(), { [name]: content }), name);
const stateOf = (dir) => readdirSync(dir, { recursive: true }).map((name) => [name, statSync(join(dir, name)).mtimeMs]);

test('it reports as JSON, writes the artifacts, and leaves the repository untouched', () => {
  const { dir, commits } = repository(library(1000), library(4000));
  writeFiles(dir, { 'index.js': 'not committed' });
  const [before, out] = [stateOf(dir), join(scratch(), 'new/folder')];
  const args = [
    ...SIDES,
    '--repo',
    dir,
    '--snippet',
    snippetFile(SNIPPET),
    '--out',
    out,
    '--json',
    '--fail-on',
    'worse',
  ];
  const { status, stdout, stderr } = perfbot(scratch(), args, {});

  const report = reportSchema.parse(JSON.parse(stdout));
  expect(report.comparisons).toMatchObject([
    { base: { commit: commits[0] }, head: { commit: commits[1] }, results: [{ name: 'wörk', verdict: 'worse' }] },
  ]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/Uncommitted changes are not part of head[\s\S]*Using plain processes[\s\S]*Measuring wörk/);
  expect(JSON.parse(readFileSync(join(out, 'report.json'), 'utf8'))).toEqual(report);
  expect(readdirSync(out)).toEqual(expect.arrayContaining(['artifacts.zip', 'samples.csv', 'snippet.js', 'log.txt']));
  expect(stateOf(dir)).toEqual(before);

  const env = commandEnvironment({ PERFBOT_BENCHMARK_SECONDS: '0.1' });
  const repeated = spawnSync('sh', [join(out, 'reproduce.sh'), dir], { env, encoding: 'utf8' });
  expect([repeated.status, repeated.stdout]).toEqual([0, expect.stringMatching(/^wörk .*\d/m)]);
});

test('suites share one error rate and one filter, and a skipped benchmark fails the gate', () => {
  const suite = (name) => ({ benchmarks: [{ run: `cat ${name}.txt`, format: 'go' }] });
  const line = (name, ns) => `Benchmark${name} \t1000\t ${ns} ns/op\n`;
  const more = Object.fromEntries([...'defg'].map((name) => [name, suite('b')]));
  const config = { suites: { a: suite('a'), b: suite('b'), c: suite('c'), ...more } };
  const { dir } = repository(
    { '.github/perfbot.yml': config, 'a.txt': line('Put', 200), 'b.txt': line('Get', 9), 'c.txt': line('Old', 9) },
    { 'a.txt': line('Put', 100), 'c.txt': `${line('New', 9)}--- SKIP: BenchmarkOld\nPASS\n` },
  );
  const gate = (...args) => {
    const { status, stdout } = perfbot(
      dir,
      [...SIDES, '--sandbox', 'process', '--json', '--fail-on', 'worse', ...args],
      {},
    );
    return [status, ...JSON.parse(stdout).comparisons[0].results.map(({ verdict, pairs }) => `${verdict} ${pairs}`)];
  };
  expect(gate('--suite', 'a')).toEqual([0, 'better 5']);
  expect(gate('--filter', '*Put')).toEqual([0, 'better 6']);
  expect(gate('--filter', '*Old')).toEqual([1, expect.stringMatching(/^skipped/)]);
  expect(gate('--filter', 'None')).toEqual([1]);
});

test('it trims its cache of what has long gone unused', () => {
  const { dir } = repository(library(1), library(2));
  const cache = scratch();
  const run = (head) =>
    perfbot(dir, ['--head', head, '--snippet', snippetFile(SNIPPET)], {
      PERFBOT_CACHE_DIR: cache,
      PERFBOT_BENCHMARK_SECONDS: '0.1',
    });
  const entries = () => readdirSync(join(cache, 'builds'));
  run('HEAD~1');
  const old = entries();
  for (const name of old) utimesSync(join(cache, 'builds', name), 0, 0);
  expect([old.length > 0, run('HEAD').status]).toEqual([true, 0]);
  expect(entries().filter((name) => old.includes(name))).toEqual([]);
  expect(entries()).not.toEqual([]);
});

test.each([
  ['UTF-16 and CRLF', Buffer.from(`\uFEFF${SNIPPET.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['a byte-order mark', `\uFEFF${SNIPPET}`],
])('a snippet saved with %s reads like a clean one', (_, content) => {
  const { stdout } = perfbot(repository(library(10)).dir, [
    '--head',
    'main',
    '--snippet',
    snippetFile(content),
    '--json',
  ]);
  expect(JSON.parse(stdout).comparisons[0].results[0].name).toBe('wörk');
});

test('a snippet in Windows-1252 is refused, with its line', () => {
  const file = snippetFile(Buffer.from(SNIPPET, 'latin1'));
  const { stderr } = perfbot(repository(library(10)).dir, ['--head', 'main', '--snippet', file]);
  expect(stderr).toContain('line 2 is not UTF-8');
});

test('the default suites give one report, in which a broken one fails alone', () => {
  const config = `suites:
    size: { params: { WIDTH: 1 }, build: 'head -c $WIDTH index.js > out', benchmarks: { name: out, size: out } }
    unbuilt: { build: 'exit 4', benchmarks: { name: all, size: index.js } }
    misspelt: { benchmark: [] }`;
  const { dir } = repository({ ...library(1), '.github/perfbot.yml': config }, {});
  const out = scratch();
  const { status, stdout } = perfbot(dir, [...SIDES, '--param', 'width=5', '--json', '--out', out]);
  const { comparisons, failures } = reportSchema.parse(JSON.parse(stdout));
  expect([status, comparisons[0].results]).toMatchObject([1, [{ name: 'size: out', head: 5, verdict: 'same' }]]);
  expect(failures.map(({ message }) => message)).toEqual([
    expect.stringMatching(/line 4: .*Did you mean benchmarks/),
    'unbuilt: The build exited with status 4.',
  ]);
  const options = { env: commandEnvironment(), encoding: 'utf8' };
  expect(spawnSync('sh', [join(out, 'suites/size/reproduce.sh'), dir], options).stdout).toMatch(
    /^out +size +5 B +5 B/m,
  );
  expect(perfbot(dir, [...SIDES, '--suite', 'sise']).stderr).toContain('Did you mean size?');
});

test('a failed benchmark gives status 1 and a report', () => {
  const { dir } = repository(library(10), { 'index.js': 'exports.work = () => { throw new Error("broken"); };' });
  const { status, stdout } = perfbot(dir, [...SIDES, '--snippet', snippetFile(SNIPPET)]);
  expect([status, stdout]).toEqual([1, expect.stringContaining('Error: broken')]);
});

test.each([
  [['--base', 'nowhere'], /nowhere is not a commit/],
  [['--base=--output=x'], /--output=x is not a commit/],
  [['--repo', 'missing'], /There is no folder/],
  [['--snippet', 'missing.js'], /missing\.js: there is no such file/],
  [['--snippet', 'notes.txt'], /must end in one of/],
  [['--snippet', 'empty.js'], /empty\.js is empty/],
  [['--snippet', 'huge.js'], /the limit is 1,048,576 bytes/],
  [['--sandbox', 'chroot'], /docker, process/],
  [['--sandbox', 'docker'], /No container engine answers/],
  [['--env', 'NAME'], /NAME=VALUE/],
  [['--config', 'bad.yml'], /bad\.yml, line 1: colour: unknown key/],
  [['--out', 'index.js/out'], /Can't write to the folder/],
  [['stray'], /Unexpected argument stray/],
])('%j is bad input', (args, message) => {
  const { dir } = repository(library(1), library(2));
  writeFiles(dir, { 'notes.txt': 'a', 'empty.js': '\n', 'huge.js': ' '.repeat(2e6), 'bad.yml': 'colour: red' });
  const { status, stdout } = perfbot(dir, [...SIDES, '--snippet', 'index.js', '--json', ...args]);
  expect([status, JSON.parse(stdout).error]).toEqual([2, expect.stringMatching(message)]);
});

test('a bad setting is named', () => {
  const { status, stderr } = perfbot(scratch(), SIDES, { PERFBOT_CORES: 'all' });
  expect([status, stderr]).toEqual([2, expect.stringContaining('PERFBOT_CORES: expected a list')]);
});

test('a cache folder that cannot be made is named', () => {
  const { dir } = repository(library(1), library(2));
  const file = snippetFile(SNIPPET);
  const { status, stderr } = perfbot(dir, [...SIDES, '--snippet', file, '--sandbox', 'process'], {
    PERFBOT_CACHE_DIR: file,
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining(`Can't write to the cache folder ${file}`)]);
});
