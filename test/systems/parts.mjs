import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, posix } from 'node:path';
import { BENCHMARKDOTNET, dotnetProject } from '../benchmarks/dotnet-project.mjs';
import { commit, inProject, temporaryFolder } from '../benchmarks/repository.mjs';

const IS_WINE = process.platform === 'win32' && 'WINEPREFIX' in process.env;

const sample = (path) => readFileSync(inProject(`packages/harnesses/src/javascript/samples/${path}`), 'utf8');
/** As an editor on Windows saves it. */
const withCrLf = (text) => text.replaceAll('\n', '\r\n');
const config = (settings) => ({ '.github/perfbot.yml': withCrLf(JSON.stringify(settings, null, 2)) });

/** A user's name often has both. */
function awkwardFolder() {
  const dir = join(temporaryFolder(), 'Zoë Doe');
  mkdirSync(dir);
  return dir;
}
/** Wine's cmd.exe can't run npm.cmd where the temporary folder has a space. */
const cache = IS_WINE ? join(temporaryFolder(), 'Zoë') : awkwardFolder();

function repository(base, head) {
  const dir = awkwardFolder();
  return { dir, sides: ['--base', commit(dir, base), '--head', commit(dir, head)] };
}

function run({ dir, sides }, ...args) {
  const out = temporaryFolder();
  const command = [inProject('apps/cli/bin/perfbot.js'), 'run', '--json', '--sandbox=process', '--out', out];
  const { stdout, stderr } = spawnSync(process.execPath, [...command, ...sides, ...args], {
    cwd: dir,
    encoding: 'utf8',
    env: { ...process.env, PERFBOT_CACHE_DIR: cache },
  });
  assert.match(stdout, /"comparisons"/, stdout + stderr);
  const report = JSON.parse(stdout);
  const rows = report.comparisons.flatMap(({ results }) => results);
  for (const { name, metric, verdict, ratio, pairs, failure } of rows)
    console.log(`${name}: ${metric} ${verdict}`, failure?.message ?? `at ${ratio?.toFixed(3)} after ${pairs} pairs`);
  for (const { message, excerpt } of report.failures) console.log(`${message}\n${excerpt}`);
  for (const warning of report.warnings) console.log(warning);
  const verdicts = Object.fromEntries(
    rows.filter(({ metric }) => metric === 'time').map((row) => [row.name, row.verdict]),
  );
  return { ...report, rows, verdicts, out };
}

function snippet(name, code) {
  const path = join(awkwardFolder(), name);
  writeFileSync(path, withCrLf(code));
  return path;
}

const work = (rounds) => `export function work() {
  let state = 1;
  for (let round = 0; round < ${rounds}; round++) state = Math.imul(state ^ round, 16777619);
  return state;
}
`;

/** The playground's pull request. */
function javascript() {
  const base = { 'package.json': sample('main/package.json'), 'index.js': sample('main/index.js') };
  const textkit = repository(base, { 'index.js': sample('pull/index.js') });
  const { verdicts, machine } = run(textkit, '--snippet', snippet('snippet.js', sample('snippet.js')));
  console.log(`${machine.system}, ${machine.cpu}`);
  assert.deepEqual([verdicts.unique, verdicts.slugify], ['better', 'worse']);
  // By the wall clock, a busy machine may leave it open.
  assert.match(verdicts.checksum, /^(same|inconclusive)$/);
}

/**
 * npm installs and runs a script, which may not publish. With the sides swapped, each cached build serves in the other's
 * folder, and its links must lead there. Wine has no links, which workspaces need.
 */
function packages() {
  const json = (value) => JSON.stringify({ version: '1.0.0', type: 'module', ...value });
  const core = IS_WINE ? '.' : 'packages/core';
  const scripts = { build: 'node build.js && node finish.js' };
  const base = {
    '.nvmrc': withCrLf(`${process.versions.node}\n`),
    'package.json': json({ name: 'root', private: true, workspaces: ['packages/*'] }),
    [posix.join(core, 'package.json')]: json({ name: 'core', exports: './dist/index.js', scripts }),
    [`${core}/build.js`]: "import fs from 'node:fs'; fs.cpSync('src', 'dist', { recursive: true });",
    [`${core}/finish.js`]:
      "import { execSync } from 'node:child_process'; execSync('git pu' + 'sh', { stdio: 'inherit' });",
    [`${core}/src/index.js`]: work(2000),
    'bench/work.bench.ts': withCrLf(`import { bench } from 'vitest';
import { work } from 'core';
bench('work', (): number => work());
bench('throws', () => { throw new Error('Broken'); });
`),
    ...config({ suites: { own: { benchmarks: [{ javascript: 'bench/*.ts' }] } } }),
  };
  const { dir, sides } = repository(base, { [`${core}/src/index.js`]: work(8000) });
  const first = run({ dir, sides });
  assert.equal(first.verdicts['bench/work.bench.ts > work'], 'worse');
  const log = readFileSync(join(first.out, 'log.txt'), 'utf8');
  assert.match(log, /as \.nvmrc pins/);
  assert.match(log, /perfbot left out: git push/);
  assert.match(first.rows.find(({ failure }) => failure).failure.excerpt, /\(?bench\/work\.bench\.ts:4/);
  const swapped = run({ dir, sides: [sides[0], sides[3], sides[2], sides[1]] }, '--filter', '*> work');
  assert.equal(swapped.verdicts['bench/work.bench.ts > work'], 'better');
}

/** Each side's `prepare` leaves a server on one port, which must be gone before the other side's turn and at the end. */
async function commands() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const timed = { rounds: 8, metrics: { time: null } };
  const benchmarks = [
    { name: 'wait', run: `node wait.js 'two words' "a'b"`, rounds: 8 },
    { name: 'shim', run: 'npm run --silent side', metrics: { side: { pattern: '^side (\\d+)$', exact: true } } },
    { name: 'server', prepare: 'node start.js', run: 'node ask.js', ...timed },
    { name: 'shell', run: 'test "$WORD" = word && exit 3', env: { WORD: 'word' }, ...timed },
  ];
  const base = {
    'package.json': JSON.stringify({ scripts: { side: 'node side.js' } }),
    'side.json': '1',
    'side.js': "process.stdout.write('side ' + require('./side.json') + require('node:os').EOL);",
    'wait.js': `require('node:assert').deepEqual(process.argv.slice(2), ['two words', "a'b"]);
      setTimeout(() => {}, require('./side.json') === 1 ? 10 : 1500);`,
    'server.js': `require('node:net').createServer((socket) => socket.end(String(require('./side.json'))))
      .listen(${port}, '127.0.0.1', () => console.log('up')); setTimeout(process.exit, 600_000);`,
    'start.js': `require('node:child_process').spawn(process.execPath, ['server.js'], {
      detached: process.platform !== 'darwin', stdio: ['ignore', 'pipe', 'ignore'] })
      .on('exit', () => process.exit(1)).stdout.on('data', () => process.exit(0));`,
    'ask.js': `require('node:net').connect(${port}, '127.0.0.1')
      .on('data', (side) => process.exit(Number(side) === require('./side.json') ? 0 : 1));`,
    ...config({ suites: { lines: { build: ['node side.js'], benchmarks } } }),
  };
  const { verdicts, rows } = run(repository(base, { 'side.json': '2' }));
  assert.equal(verdicts.wait, 'worse');
  const { base: before, head: after } = rows.find(({ metric }) => metric === 'side');
  assert.deepEqual([before, after], [1, 2]);
  assert.ok(['same', 'better', 'worse', 'inconclusive'].includes(verdicts.server));
  assert.match(rows.find(({ name }) => name === 'shell').failure.message, /exited with status 3/);
  await once(probe.listen(port, '127.0.0.1'), 'listening');
  probe.close();
}

const widget = (rounds) =>
  withCrLf(`namespace Acme;
public static class Widget
{
    public static int Work(int seed) { for (int i = 0; i < ${rounds}; i++) seed = seed * 31 + i; return seed; }
}`);
const acme = (files) =>
  repository(
    { 'src/Acme.csproj': dotnetProject('', ''), 'src/Widget.cs': widget(2000), ...files },
    { 'src/Widget.cs': widget(8000) },
  );

function csharp() {
  const code =
    'using Acme;\npublic class Widgets { int seed = 1; [Benchmark] public int Work() => Widget.Work(seed); }';
  const { verdicts, comparisons, out } = run(acme(), '--snippet', snippet('snippet.cs', code), '--profile');
  assert.deepEqual(verdicts, { 'Widgets.Work': 'worse' });
  const [{ raw, notes }] = comparisons[0].profiles;
  console.log(notes);
  // .NET samples a thread only where it can stop it. Wine 8 never says that a thread is in user code, so it can't in a loop.
  if (!IS_WINE) assert.match(readFileSync(join(out, raw.head), 'utf8'), /Widget\.Work/);
}

/** It is found with no configuration, and reads a file of its own. */
function project() {
  const { verdicts } = run(
    acme({
      'bench/Bench.csproj': dotnetProject(
        '<OutputType>Exe</OutputType><ImplicitUsings>enable</ImplicitUsings>',
        `${BENCHMARKDOTNET}<ProjectReference Include="..\\src\\Acme.csproj" />`,
      ),
      'bench/data/seed.txt': '1',
      'bench/Program.cs': withCrLf(`using BenchmarkDotNet.Attributes;
BenchmarkDotNet.Running.BenchmarkRunner.Run<Widgets>();
public class Widgets
{
    readonly int seed = int.Parse(File.ReadAllText("data/seed.txt"));
    [Benchmark] public int Work() => Acme.Widget.Work(seed);
}`),
    }),
  );
  assert.deepEqual(Object.values(verdicts), ['worse']);
}

function profile() {
  const code = "import { work } from './work.mjs';\nbench('work', () => work());";
  const sides = repository({ 'work.mjs': work(2000) }, { 'work.mjs': work(8000) });
  const { comparisons, out } = run(sides, '--snippet', snippet('snippet.js', code), '--profile');
  const [{ raw, notes }] = comparisons[0].profiles;
  console.log(notes);
  assert.match(readFileSync(join(out, raw.head), 'utf8'), /"work\.mjs"/);
}

/** What can't work on a system says so. */
function refusals() {
  if (process.platform === 'linux') return;
  const service = { name: 'api', service: { start: 'node server.js', requests: { home: 'GET /' } } };
  const files = repository(config({ suites: { api: { benchmarks: [service] } } }), {});
  if (process.platform === 'win32') assert.match(run(files).rows[0].failure.message, /can't be measured on Windows/);
  const { failures } = run(
    files,
    '--snippet',
    snippet('snippet.cc', 'static void A(benchmark::State& s) {}\nBENCHMARK(A);'),
  );
  assert.match(failures[0].message, /harness for C\+\+ doesn't run on (Windows|macOS), only on Linux/);
}

/** A worker here would serve this system's target. */
async function tags() {
  const { detectTags, readMachineFacts } = await import('../../apps/worker/dist/machine/detect-tags.js');
  const detected = detectTags(await readMachineFacts());
  console.log(detected.join(' '));
  const system = { linux: /^linux$/, darwin: /^macos\d+$/, win32: /^windows\d+$/ }[process.platform];
  assert.ok(detected.includes(process.arch) && detected.some((tag) => system.test(tag)));
}

export const PARTS = { tags, javascript, packages, commands, csharp, project, profile, refusals };
