import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { chooseBases, describeSides, refuseEmptyGate } from './choose-base.js';

/** `docs` leaves the default branch at the tag `fork`, and both have gone on since. */
function forked(branch = 'main') {
  const root = mkdtempSync(join(tmpdir(), 'perfbot-base-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const at = (dir) => {
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.invalid', ...args], {
        cwd: dir,
        stdio: 'pipe',
      })
        .toString()
        .trim();
    const named = (ref) => ({ ref, commit: git('rev-parse', ref) });
    return {
      git,
      commit: (message) => git('commit', '--allow-empty', '-m', message),
      base: async (ref, ...heads) =>
        (await chooseBases(dir, ref, heads.map(named))).map(({ base }) => base.commit).join(),
      heading: async (ref, head) => describeSides(await chooseBases(dir, ref, [named(head)])),
      clone(...options) {
        git('clone', ...options, `file://${dir}`, join(root, 'clone'));
        return at(join(root, 'clone'));
      },
    };
  };
  const repository = at(root);
  const { git, commit } = repository;
  git('init', '-b', branch);
  commit('First');
  git('tag', 'fork');
  git('checkout', '-b', 'docs');
  commit('Words');
  git('checkout', branch);
  commit('Faster');
  return { ...repository, fork: git('rev-parse', 'fork'), tip: git('rev-parse', branch) };
}

test.each(['main', 'master', 'trunk'])('with no remote, %s gives the merge base', async (branch) => {
  const { base, fork } = forked(branch);
  expect([await base(branch, 'docs'), await base(`refs/heads/${branch}`, 'docs')]).toEqual([fork, fork]);
});

test('anything else is exact', async () => {
  const { git, base, tip } = forked();
  git('tag', 'v1');
  git('branch', 'master');
  for (const ref of [tip, tip.slice(0, 8), 'v1', 'master', 'main~0', 'main^0', 'main@{0}', 'HEAD', '@'])
    expect(await base(ref, 'docs'), ref).toBe(tip);
});

test("in a clone, the default branch is the remote's", async () => {
  const origin = forked('next');
  const { git, base } = origin.clone();
  git('branch', 'main');
  for (const ref of ['next', 'origin/next', 'origin/HEAD', 'origin'])
    expect(await base(ref, 'origin/docs'), ref).toBe(origin.fork);
  for (const ref of ['main', '@{u}']) expect(await base(ref, 'origin/docs'), ref).toBe(origin.tip);
});

test('of several heads, each gets its own', async () => {
  const { git, commit, base, fork, tip } = forked();
  git('checkout', '-b', 'sibling', 'fork');
  commit('Other');
  expect(await base('main', 'docs', 'sibling')).toBe(fork);
  git('rebase', '--keep-empty', 'main');
  expect(await base('main', 'docs', 'sibling')).toBe(`${fork},${tip}`);
});

test('where there is none to compare with, it says why', async () => {
  const { git, commit, base, clone } = forked();
  await expect(clone('--depth=1', '--no-single-branch').base('main', 'origin/docs')).rejects.toThrow(
    'git fetch --unshallow',
  );
  git('merge', 'docs', '-m', 'Merge');
  const groups = await chooseBases(git('rev-parse', '--show-toplevel'), 'main', [
    { ref: 'docs', commit: git('rev-parse', 'docs') },
  ]);
  expect(describeSides(groups)).toMatch(/docs \(\w+\) with itself, since main already has it/);
  expect(() => refuseEmptyGate(groups)).toThrow('docs is already part of main');
  git('checkout', '--orphan', 'pages');
  commit('Apart');
  await expect(base('main', 'pages')).rejects.toThrow('share no commit');
});

test('the heading says which two were taken', async () => {
  const { git, heading, fork, tip } = forked();
  const docs = `docs (${git('rev-parse', '--short=7', 'docs')})`;
  expect(await heading('main', 'docs')).toBe(`Comparing ${docs} against ${fork.slice(0, 7)}, the merge base with main`);
  expect(await heading('main~0', 'docs')).toBe(`Comparing ${docs} against main~0 (${tip.slice(0, 7)})`);
  expect(await heading('main', 'main')).toContain('with itself');
});
