// Installs the last commit as a user would, from a package and from a git address, and uses both outside the checkout.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { commit, git, inProject, temporaryFolder } from '../benchmarks/repository.mjs';

const SNIPPETS = {
  'bench.ts': "bench('sum', (): number => Math.random() + 1);",
  'Bench.cs':
    'using BenchmarkDotNet.Attributes;\npublic class Bench { [Benchmark] public object Box() => new object(); }',
};

const run = (cwd, [program, ...args], env = {}) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 2] });

function installQuietly(cwd, args) {
  const { status, stderr } = spawnSync('npm', ['install', '--engine-strict', ...args], { cwd, encoding: 'utf8' });
  assert.equal(status, 0, stderr);
  assert.doesNotMatch(stderr, /EBADENGINE|deprecated/);
}

function fromPackage(prefix) {
  const clone = temporaryFolder();
  git(clone, 'clone', inProject('.'), '.');
  run(clone, ['npm', 'ci', '--ignore-scripts']);
  const file = run(clone, ['npm', 'pack', '--silent']).trim().split('\n').at(-1);
  installQuietly(clone, ['--global', '--ignore-scripts', '--prefix', prefix, `./${file}`]);
  rmSync(clone, { recursive: true });
  return join(prefix, 'bin/perfbot');
}

function fromGit(prefix) {
  installQuietly(prefix, ['--prefix', prefix, `git+file://${inProject('.')}`]);
  return join(prefix, 'node_modules/.bin/perfbot');
}

for (const install of [fromPackage, fromGit]) {
  const bin = install(temporaryFolder());
  const dir = temporaryFolder();
  const head = commit(dir, SNIPPETS);
  const perfbot = (...args) =>
    run(dir, [bin, ...args], { PERFBOT_CACHE_DIR: temporaryFolder(), PERFBOT_SETTINGS: '/dev/null' });
  for (const snippet of Object.keys(SNIPPETS)) {
    const flags = ['--head', head, '--snippet', snippet, '--sandbox', 'process', '--profile', '--json'];
    const [{ results, profiles }] = JSON.parse(perfbot('run', ...flags)).comparisons;
    assert(results[0].head > 0 && profiles.length === 1);
    console.log(`${install.name}: ${snippet} ran`);
  }
  assert.match(perfbot('playground', '--once', '--sandbox', 'process'), /`slugify` .*slower/);
  console.log(`${install.name}: the playground answered`);
}
