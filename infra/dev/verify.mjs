// `npm run verify [-- --no-skips] [test files]`: installs and starts what the tests need, then runs every check.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, delimiter, join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { buildArm64Image } from './arm64-image.mjs';
import { unpackCredentialHelper } from './credential-helper.mjs';
import { startEngine } from './engine.mjs';
import { installGitea } from './gitea.mjs';
import { installAndBuild } from './install.mjs';
import { LANGUAGES } from './languages.mjs';
import { ensureOpenApi } from './openapi.mjs';
import { installOtherVitests } from './other-vitests.mjs';
import { installSecondNode } from './second-node.mjs';
import { ROOT, run } from './shell.mjs';
import { installSystemPackages } from './system-packages.mjs';
import { buildTestImage } from './test-image.mjs';

const { values, positionals: filters } = parseArgs({
  options: { 'no-skips': { type: 'boolean' } },
  allowPositionals: true,
});
const RESULTS = join(ROOT, '.cache/test-results.json');
const lacking = [];
const failedChecks = [];

/** What `provide` returns, or null when the component can't be had here. */
async function component(name, provide) {
  console.log(`Preparing ${name}`);
  try {
    return await provide();
  } catch (error) {
    lacking.push(`${name}: ${error.message}`);
    return null;
  }
}

/** Fills `.cache` in another process, meanwhile. What fails there is tried again, and reported, when it is needed. */
function fetchAhead(module, name) {
  const script = `(await import('./infra/dev/${module}.mjs')).${name}()`;
  return once(
    spawn(process.execPath, ['--input-type=module', '--eval', script], { cwd: ROOT, stdio: 'ignore' }),
    'exit',
  );
}

function check(name, command, env = {}) {
  console.log(`\n== ${name}`);
  try {
    run(command, { env: { ...process.env, ...env } });
  } catch {
    failedChecks.push(name);
  }
}

async function runTests() {
  await component("GitHub's OpenAPI descriptions", ensureOpenApi);
  const engine = await component('a container engine', startEngine);
  try {
    const image = engine && (await component('the job image', () => buildTestImage(engine.socket)));
    const arm64 = image && (await component('the arm64 image', () => buildArm64Image(engine.socket)));
    const env = {
      PERFBOT_TEST_CREDENTIAL_HELPERS: (await component('a credential helper', unpackCredentialHelper)) ?? '',
      PERFBOT_TEST_ENGINE: image ? engine.socket : '',
      PERFBOT_TEST_GITEA: (await component('Gitea', installGitea)) ?? '',
      PERFBOT_TEST_IMAGE: image ?? '',
      PERFBOT_TEST_ARM64_IMAGE: arm64 ?? '',
      PERFBOT_TEST_OTHER_VITESTS: (await component('other releases of vitest', installOtherVitests)) ?? '',
      PERFBOT_TEST_SECOND_NODE: (await component('a second Node', installSecondNode)) ?? '',
    };
    for (const { name, provide } of LANGUAGES) if (provide) Object.assign(env, await component(name, provide));
    mkdirSync(join(RESULTS, '..'), { recursive: true });
    rmSync(RESULTS, { force: true });
    check(
      'tests',
      ['npx', 'vitest', 'run', '--reporter=default', '--reporter=json', `--outputFile=${RESULTS}`, ...filters],
      env,
    );
  } finally {
    await engine?.stop();
  }
  const files = existsSync(RESULTS) ? JSON.parse(readFileSync(RESULTS, 'utf8')).testResults : [];
  return files.flatMap((file) => file.assertionResults.map((test) => ({ ...test, file: relative(ROOT, file.name) })));
}

async function runQuickTestsOnSecondNode() {
  const home = await component('a second Node', installSecondNode);
  const PATH = home && `${join(home, 'bin')}${delimiter}${process.env.PATH}`;
  if (PATH) check(`unit tests on ${basename(home)}`, ['npm', 'test'], { PATH });
}

// Ctrl-C reaches the running step too, which fails, so that the engine is still stopped.
process.on('SIGINT', () => failedChecks.push('interrupted'));

const fetching = [
  fetchAhead('openapi', 'ensureOpenApi'),
  fetchAhead('second-node', 'installSecondNode'),
  fetchAhead('gitea', 'installGitea'),
  fetchAhead('languages', 'provideAll'),
  fetchAhead('other-vitests', 'installOtherVitests'),
  fetchAhead('test-image', 'packageManagers'),
];
for (const program of (await component('system packages', installSystemPackages)) ?? [])
  lacking.push(`${program}: not installed`);
fetching.push(fetchAhead('test-image', 'baseSystem'), fetchAhead('test-image', 'arm64System'));
installAndBuild();
check('lint', ['npm', 'run', '--silent', 'lint']);
check('types', ['npm', 'run', '--silent', 'typecheck']);
await Promise.all(fetching);
for (const { name, lint } of filters.length === 0 ? LANGUAGES : [])
  for (const command of (lint && (await component(`the linter of ${name}`, lint))) ?? [])
    check(`lint ${name}`, command);
const tests = await runTests();
if (filters.length === 0) await runQuickTestsOnSecondNode();

const count = (status) => tests.filter((test) => test.status === status).length;
const skipped = tests.filter(({ status }) => status !== 'passed' && status !== 'failed');
for (const reason of lacking) console.log(`Not available: ${reason}`);
for (const { file, fullName } of skipped) console.log(`Skipped: ${file}: ${fullName}`);
// Said again here, since the end of a long log may be all that is kept.
for (const { file, fullName, failureMessages } of tests.filter(({ status }) => status === 'failed'))
  console.log(`Failed: ${file}: ${fullName}\n${failureMessages.join('\n').slice(0, 1500)}`);
if (values['no-skips'] && skipped.length + lacking.length > 0) failedChecks.push('nothing may be skipped');
if (failedChecks.length > 0) console.log(`Failed: ${failedChecks.join(', ')}`);
console.log(`${count('passed')} passed, ${count('failed')} failed, ${skipped.length} skipped`);
process.exitCode = failedChecks.length > 0 ? 1 : 0;
