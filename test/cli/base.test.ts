import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { git, repository, writeFiles } from '../pipeline/scene.js';
import { BIN, commandEnvironment } from '../support/command.js';

test('a branch that is behind is compared with its merge base, and a second run builds nothing', () => {
  const config = 'suites: { s: { build: cp lib out, benchmarks: { name: out, size: out } } }';
  const { dir, commits } = repository({ '.github/perfbot.yml': config, lib: 'large' }, { lib: 's' });
  for (const [index, branch] of ['docs', 'fresh'].entries()) {
    git(dir, 'checkout', '-q', '-b', branch, commits[index]);
    git(writeFiles(dir, { README: '' }), 'add', '-A');
    git(dir, 'commit', '-m', 'Words');
  }
  const options = { cwd: dir, env: commandEnvironment(), encoding: 'utf8' } as const;
  const run = (...args) =>
    spawnSync(BIN, ['run', '--sandbox', 'process', '--base', 'main', '--head', 'docs', ...args], options);

  expect(run().stdout.split('\n')[0]).toMatch(`against ${commits[0].slice(0, 7)}, the merge base with main`);
  const { stdout, stderr } = run('--head', 'fresh', '--json');
  expect(JSON.parse(stdout).comparisons).toMatchObject(
    commits.map((commit) => ({ base: { commit }, results: [{ verdict: 'same' }] })),
  );
  expect(stderr.match(/^Building/gm)).toHaveLength(2);
});
