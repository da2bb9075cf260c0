import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { git, repository, scratch } from '../pipeline/scene.js';
import { BIN, commandEnvironment } from '../support/command.js';
import { chromiumPath, findProgram } from '../support/services.js';

test('--once ends with the reply on a machine with neither Redis nor Docker', async () => {
  const bin = scratch();
  for (const name of ['node', 'git', 'sh', 'env', 'cp', 'rm', 'du', 'chmod', 'cat']) {
    symlinkSync(findProgram(name), join(bin, name));
  }
  const env = commandEnvironment({ PATH: bin, PERFBOT_BENCHMARK_SECONDS: '10' });
  const { stdout } = await promisify(execFile)(BIN, ['playground', '--once'], { env });

  expect(stdout).toMatch(/^Sandbox: plain processes.*\nQueue: .*this process/);
  expect(stdout).toMatch(/^\| `unique` .*faster/m);
  expect(stdout).toMatch(/^\| `slugify` .*slower/m);
  expect(stdout).toMatch(/^\| `checksum` .*(same|inconclusive)/m);
  expect(stdout).toMatch(/page: http:\/\/127\.0\.0\.1:\d+\/sample\/textkit\/pull\/1$/m);
});

test('a worker that cannot start is explained in one line', async () => {
  const file = join(scratch(), 'not-a-folder');
  writeFileSync(file, '');
  const env = commandEnvironment({ PERFBOT_CACHE_DIR: file });
  const run = promisify(execFile)(BIN, ['playground', '--once', '--sandbox', 'process'], { env });

  await expect(run).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^Can't write to the cache folder .*not-a-folder.*\n$/),
  });
});

test('a repository with no commits is refused in one sentence', async () => {
  const dir = scratch();
  git(dir, 'init', '-q');
  await expect(
    promisify(execFile)(BIN, ['playground', '--repo', dir], { env: commandEnvironment() }),
  ).rejects.toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/^There is nothing to measure in .*, since it has no branch with a commit\.\n$/),
  });
});

test.skipIf(!chromiumPath)("a comment typed in a browser on one's own branch gets a table and a zip", async () => {
  const library = (rounds) => ({ 'index.js': `exports.work = () => Array.from({ length: ${rounds} }, Math.random);` });
  const { dir, commits } = repository(library(100), library(500));
  git(dir, 'checkout', '-q', '-b', 'more-work');
  git(dir, 'branch', '-f', 'main', commits[0]);
  git(dir, 'branch', 'nothing-new', 'main');

  const playground = spawn(BIN, ['playground', '--repo', dir], { env: commandEnvironment() });
  const exited = once(playground, 'exit');
  onTestFinished(() => void playground.kill());
  let said = '';
  playground.stdout.on('data', (text) => {
    said += text;
  });
  await vi.waitFor(() => expect(said).toContain('Ctrl-C'), 60_000);
  expect(said).toContain('nothing-new: left out');

  const browser = await chromium.launch({ executablePath: chromiumPath });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(/more-work: (\S+)/.exec(said)[1]);
  await page.locator('textarea').fill("@perfbot\n```js\nbench('<b>work</b>', require('./index.js').work);\n```");
  await page.getByRole('button', { name: 'Comment' }).click();
  const row = page.getByRole('row', { name: '<b>work</b>' });
  expect(await row.innerText({ timeout: 150_000 })).toContain('slower');

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Artifacts' }).click(),
  ]);
  expect(readFileSync(await download.path(), 'latin1')).toMatch(/^PK[\s\S]*report\.json/);

  playground.kill('SIGINT');
  expect(await exited).toEqual([0, null]);
});
