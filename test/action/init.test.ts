import { spawnSync } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { git } from '../pipeline/scene.js';
import { BIN, commandEnvironment } from '../support/command.js';
import { TOOLS, writeWorkflows } from './scene.js';

const NAMES = ['perfbot-forks.yml', 'perfbot.yml'];
const folderOf = (dir) => join(dir, '.github/workflows');
const textOf = (dir, name) => readFileSync(join(folderOf(dir), name), 'utf8');
const init = (dir, ...args) =>
  spawnSync(BIN, ['init', '--repo', dir, ...args], { env: commandEnvironment(), encoding: 'utf8' });

test.skipIf(!TOOLS)('the workflows pass actionlint and zizmor', () => {
  const cwd = folderOf(writeWorkflows());
  for (const [program, ...flags] of [['actionlint'], ['zizmor', '--offline', '--persona=pedantic']])
    expect(spawnSync(join(TOOLS, program), [...flags, ...NAMES], { cwd, encoding: 'utf8' })).toMatchObject({
      status: 0,
    });
});

test('the job that runs code can write nothing, and no job has a secret, a cache or a checkout', () => {
  const dir = writeWorkflows('acme/perfbot@v1');
  const { inputs } = parse(readFileSync(new URL('../../action.yml', import.meta.url), 'utf8'));
  const jobs = NAMES.flatMap((name) => {
    expect(textOf(dir, name)).not.toMatch(/secrets\.|pull_request_target/);
    const { permissions, jobs } = parse(textOf(dir, name));
    expect(permissions).toEqual({});
    return Object.values(jobs);
  });
  for (const { steps } of jobs) {
    expect(steps).toMatchObject([{ uses: 'acme/perfbot@v1' }]);
    expect(Object.keys(inputs)).toEqual(expect.arrayContaining(Object.keys(steps[0].with)));
  }
  const measuring = jobs.filter(({ steps }) => steps[0].with.step === 'measure');
  expect(measuring.map(({ permissions }) => permissions)).toEqual([{ contents: 'read' }]);
});

test("a user's workflow is replaced only when that is asked for, and pushes are those to the default branch", () => {
  const dir = writeWorkflows();
  git(dir, 'branch', '--move', 'trunk');
  rmSync(join(folderOf(dir), 'perfbot.yml'));
  expect(init(dir, '--action')).toMatchObject({ status: 2, stderr: expect.stringContaining('add --force') });
  expect(readdirSync(folderOf(dir))).toEqual(['perfbot-forks.yml']);
  expect(init(dir, '--force', '--action', 'a/b@c\nrun: x').stderr).toContain('expected OWNER/REPOSITORY@REF');
  expect(init(dir, '--force', '--action').stdout).toContain('not from a release');
  expect(parse(textOf(dir, 'perfbot.yml')).on.push.branches).toEqual(['trunk']);
});

test("workflows that lack the Action's name are not to be committed, and take it unless they have been edited", () => {
  const dir = writeWorkflows();
  const { stdout } = init(dir, '--force', '--action');
  expect(stdout).toContain("can't run yet");
  expect(stdout).not.toContain('Commit them');
  expect(init(dir, '--action', 'acme/perfbot@v0').stdout).toContain('Commit them');
  expect(textOf(dir, 'perfbot.yml')).toContain('uses: acme/perfbot@v0');

  init(dir, '--force', '--action');
  appendFileSync(join(folderOf(dir), 'perfbot.yml'), '# Mine\n');
  expect(init(dir, '--action', 'acme/perfbot@v0').stderr).toContain('add --force');
});
