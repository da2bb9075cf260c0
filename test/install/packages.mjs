// Installs the last commit as a user would, from a package and from a git address, and uses both outside the checkout.
// It needs the toolchains that `npm run verify` installs, and for Java PERFBOT_TEST_JMH.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { GROUPS } from '../benchmarks/accuracy/plan.mjs';
import { createSubject } from '../benchmarks/accuracy/subject.mjs';
import { git, inProject, temporaryFolder } from '../benchmarks/repository.mjs';

const LANGUAGES = ['javascript', 'csharp', 'go', 'rust', 'python', 'cpp', 'java'];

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
  const perfbot = (cwd, args, env) =>
    run(cwd, [bin, ...args, '--sandbox', 'process'], {
      PERFBOT_CACHE_DIR: temporaryFolder(),
      PERFBOT_SETTINGS: '/dev/null',
      ...env,
    });
  for (const language of LANGUAGES) {
    const group = GROUPS[language];
    if (!group) {
      console.log(`${install.name}: ${language} was not run, since its harness is missing`);
      continue;
    }
    const { dir, base, headFor } = createSubject(group);
    const name = group.names.find((one) => /arithmetic/i.test(one));
    const flags = ['--base', base, '--head', headFor(200), ...group.argumentsFor([name]), '--profile', '--json'];
    const [{ results, profiles }] = JSON.parse(perfbot(dir, ['run', ...flags], group.env)).comparisons;
    assert.deepEqual([results[0].verdict, profiles.length], ['worse', 1]);
    console.log(`${install.name}: ${language} gave its verdict and its profile`);
  }
  assert.match(perfbot(temporaryFolder(), ['playground', '--once']), /`slugify` .*slower/);
  console.log(`${install.name}: the playground answered`);
}
