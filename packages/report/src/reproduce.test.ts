import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { isUnix } from '../../../test/support/system.js';
import { hostileText } from '../samples/hostile.js';
import { main, pr, request } from '../samples/reports.js';
import { reproduceCommand } from './index.js';
import { reproduceScript } from './reproduce.js';

const PRINT_ARGUMENTS = `perfbot() { printf '%s\\0' "$@"; }`;
const wordsOf = (output) => output.toString().split('\0').slice(0, -1);

test('names every part of the request', () => {
  const command = reproduceCommand(
    {
      sides: [main, pr, main],
      snippet: { language: 'csharp', code: '' },
      filters: ['*Hash*', 'Copy'],
      env: { MODE: 'a b' },
      precise: true,
      harnessArguments: ['--iterationCount', '50'],
      config: '',
    },
    'snippet.cs',
  );
  expect(command).toBe(
    `perfbot run --base ${main.commit} --head ${pr.commit} --head ${main.commit} --snippet snippet.cs ` +
      "--filter '*Hash*' --filter Copy --env 'MODE=a b' --precise --config perfbot.yml -- --iterationCount 50",
  );
});

test('one commit alone has no base', () => {
  expect(reproduceCommand({ ...request, sides: [pr], snippet: null })).toBe(`perfbot run --head ${pr.commit}`);
});

test.runIf(isUnix)('a shell hands every word over unchanged', () => {
  const words = fc.sample(hostileText, { seed: 1, numRuns: 300 }).filter((word) => !/[\0\p{Cs}]/u.test(word));
  const command = reproduceCommand({ ...request, harnessArguments: words }, 'snippet.js');
  expect(wordsOf(execFileSync('sh', ['-c', `${PRINT_ARGUMENTS}\n${command}`])).slice(8)).toEqual(words);
});

function setUp() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'perfbot-reproduce-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, 'zip'));
  const run = (script, ...words) => {
    writeFileSync(join(root, 'zip/reproduce.sh'), script.replace('set -eu', `set -eu\n${PRINT_ARGUMENTS}`));
    return wordsOf(execFileSync('sh', ['zip/reproduce.sh', ...words], { cwd: root, stdio: 'pipe' }));
  };
  const git = (...words) =>
    execFileSync('git', ['-c', 'user.name=contributor', '-c', 'user.email=contributor@example.com', ...words], {
      cwd: root,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  return { root, run, git };
}

test.runIf(isUnix)('the script fetches a commit that is on no branch, and can run twice', () => {
  const { root, run, git } = setUp();
  git('init', 'origin');
  git('-C', 'origin', 'commit', '--allow-empty', '-m', 'Start');
  const commit = git('-C', 'origin', 'commit-tree', 'HEAD^{tree}', '-p', 'HEAD', '-m', 'Change');
  git('-C', 'origin', 'update-ref', 'refs/pull/1/head', commit);
  const script = reproduceScript(
    { ...request, sides: [{ commit, label: 'PR' }] },
    'snippet.js',
    `file://${root}/origin`,
  );

  run(script);
  expect(run(script)).toEqual(['run', '--repo', 'repository', '--head', commit, '--snippet', 'snippet.js']);
  expect(git('-C', 'zip/repository', 'cat-file', '-t', commit)).toBe('commit');
});

test.runIf(isUnix)("a local run's script asks for the repository's folder", () => {
  const { root, run } = setUp();
  expect(run(reproduceScript(request, 'snippet.js', null), '.').slice(0, 3)).toEqual(['run', '--repo', root]);
  expect(() => run(reproduceScript(request, 'snippet.js', null))).toThrow(/Usage/);
});

test('a token in the address stays out of the script', () => {
  expect(reproduceScript(request, 'snippet.js', 'https://user:token@github.example/a/b.git')).toContain(
    'git clone -- https://github.example/a/b.git ',
  );
});
