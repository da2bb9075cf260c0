import { execFileSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hasLinks, isUnix, isWine } from '../../../../test/support/system.js';
import { readSides } from './read-sides.js';
import { takeSnapshot } from './snapshot.js';

const IDENTITY = ['-c', 'user.name=a', '-c', 'user.email=a@example.invalid', '-c', 'protocol.file.allow=always'];

function scratch() {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-snapshot-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

function at(dir) {
  const git = (...args) => String(execFileSync('git', [...IDENTITY, ...args], { cwd: dir, stdio: 'pipe' })).trim();
  function write(files) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), text);
    }
  }
  function commit(files) {
    write(files);
    git('add', '-A');
    git('commit', '-m', 'Change');
    return git('rev-parse', 'HEAD');
  }
  const snapshot = () => takeSnapshot(dir, join(scratch(), 'snapshot'));
  const sides = async (options = {}) => readSides(dir, options, join(scratch(), 'snapshot'));
  return { dir, git, write, commit, snapshot, sides };
}

function repository(files) {
  const made = at(scratch());
  made.git('init', '-b', 'main');
  return { ...made, first: made.commit(files) };
}

function filesOf({ url }, commit) {
  const { git } = at(url);
  const paths = git('ls-tree', '-rz', '--name-only', commit).split('\0').filter(Boolean);
  return Object.fromEntries(paths.map((path) => [path, git('show', `${commit}:${path}`)]));
}

const contentsOf = (dir) =>
  readdirSync(dir, { recursive: true })
    .filter((name) => statSync(join(dir, name)).isFile())
    .map((name) => [name, readFileSync(join(dir, name), 'latin1')]);

test.runIf(hasLinks)(
  'it has all that git does not ignore, however it was changed, and nothing is written',
  async () => {
    const names = ['edited', 'staged', 'gone', 'assumed', 'folder/a', 'file', 'big.bin'];
    const { dir, git, write, snapshot } = repository({
      ...Object.fromEntries(names.map((name) => [name, 'old'])),
      '.gitignore': 'ignored',
    });
    for (const name of ['gone', 'folder', 'file']) rmSync(join(dir, name), { recursive: true });
    write({ staged: 'between' });
    git('add', 'staged');
    git('update-index', '--assume-unchanged', 'assumed');
    git('update-index', '--split-index');
    git('config', 'filter.lfs.clean', 'touch .git/filtered');
    git('init', 'nested');
    const changed = ['edited', 'staged', 'assumed', 'file/b', isUnix ? 'ü *\n/:new' : 'ü [a]/new', 'big.bin'];
    const now = { ...Object.fromEntries(changed.map((name) => [name, 'new'])), '.gitattributes': '*.bin filter=lfs' };
    write({ ...now, ignored: '', 'nested/c': '' });
    symlinkSync('file', join(dir, 'folder'));

    const before = contentsOf(dir);
    const taken = await snapshot();
    expect(filesOf(taken, taken.commit)).toEqual({ ...now, folder: 'file', '.gitignore': 'ignored' });
    expect(contentsOf(dir)).toEqual(before);
    expect((await snapshot()).commit).toBe(taken.commit);
  },
);

test('a clean work tree is its commit, and is compared with itself', async () => {
  const { first, sides } = repository({ a: '1' });
  expect(await sides()).toMatchObject({
    jobs: [[{ commit: first }, { commit: first }]],
    remarks: [expect.stringContaining('--base HEAD~1')],
  });
  await expect(sides({ failOn: 'worse' })).rejects.toThrow('nothing to compare');
});

test("under a hook's variables, the repository is still only read", async () => {
  const { dir, write, snapshot } = repository({ a: 'old' });
  write({ a: 'new' });
  const before = contentsOf(dir);
  vi.stubEnv('GIT_DIR', join(dir, '.git'));
  const taken = await snapshot().finally(vi.unstubAllEnvs);
  expect([filesOf(taken, taken.commit), contentsOf(dir)]).toEqual([{ a: 'new' }, before]);
});

test.skipIf(isWine)("a submodule's edits count", async () => {
  const { dir, git, commit, write, snapshot } = repository({ a: '1' });
  git('submodule', 'add', repository({ b: 'old' }).dir, 'library');
  commit({});
  write({ 'library/b': 'new' });
  const before = contentsOf(dir);
  const taken = await snapshot();
  expect(filesOf(taken, at(taken.url).git('rev-parse', `${taken.commit}:library`))).toEqual({ b: 'new' });
  expect(contentsOf(dir)).toEqual(before);
});

test('the base is where the branch began, though the local main is behind, and moves with a merge under way', async () => {
  const origin = repository({ a: '1' });
  const clone = at(scratch());
  clone.git('clone', origin.dir, '.');
  const began = origin.commit({ a: '2' });
  clone.git('fetch');
  clone.git('checkout', '-b', 'work', 'origin/main');
  clone.commit({ b: '1' });
  const later = origin.commit({ a: '3' });
  clone.git('fetch');
  expect((await clone.sides()).heading).toBe(
    `Comparing the work tree against ${began.slice(0, 7)}, the merge base with main`,
  );
  clone.git('merge', '--no-commit', 'origin/main');
  expect((await clone.sides()).jobs).toMatchObject([[{ commit: later }, { isWorkTree: true }]]);
});

test('a shallow clone has a base too', async () => {
  const origin = repository({ a: '1' });
  const tip = origin.commit({ a: '2' });
  const clone = at(scratch());
  clone.git('clone', '--depth=1', `file://${origin.dir}`, '.');
  clone.write({ a: '3' });
  expect((await clone.sides()).jobs[0][0].commit).toBe(tip);
});

test('with no commit, no work tree or no default branch, it says what to give', async () => {
  const [empty, bare, other] = [at(scratch()), at(scratch()), repository({ a: '1' })];
  empty.git('init');
  await expect(empty.sides()).rejects.toThrow('has no commit yet');
  bare.git('clone', '--bare', other.dir, '.');
  await expect(bare.sides()).rejects.toThrow('--head');
  other.git('branch', '-m', 'unusual');
  await expect(other.sides()).rejects.toThrow('Give --base');
});
