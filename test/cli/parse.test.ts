import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from 'vitest';

const perfbot = fileURLToPath(new URL('../../apps/cli/bin/perfbot.js', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'perfbot-parse-'));
afterAll(() => rmSync(folder, { recursive: true }));

const parse = (args: string[], input = '') =>
  spawnSync(process.execPath, [perfbot, 'parse', ...args], { input, encoding: 'utf8' });

test('a comment on standard input becomes JSON', () => {
  const { status, stdout } = parse(['--json'], '@perfbot -linux_arm -pr 7\n```ts\nbench();\n```');
  expect(status).toBe(0);
  expect(JSON.parse(stdout).command).toMatchObject({
    action: 'run',
    targets: [['linux', 'arm64']],
    pr: 7,
    commits: [],
    filters: [],
    env: {},
    profile: false,
    snippet: { language: 'typescript', code: 'bench();' },
  });
});

test("a UTF-16 file is read with the operator's name and tags", () => {
  const file = join(folder, 'comment.md');
  writeFileSync(file, '\ufeff@bench –lab_1 –metal\r\n', 'utf16le');
  const { stdout } = parse([file, '--json', '--name', 'bench', '--tags', 'lab_1, metal']);
  expect(JSON.parse(stdout).command.targets).toEqual([['lab_1'], ['metal']]);
});

test('no command is not an error', () => {
  const { status, stdout } = parse(['--json'], '> @perfbot');
  expect([status, JSON.parse(stdout)]).toEqual([0, { command: null }]);
  expect(parse([], 'Thanks').stdout).toContain('No command');
});

test('a refusal has status 2', () => {
  const { status, stdout } = parse(['--json'], '@perfbot -interl');
  expect([status, JSON.parse(stdout)]).toEqual([2, { error: expect.stringContaining('`-intel`') }]);
  expect(parse([], '@perfbot -interl')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('`-intel`'),
  });
});

test('so has a file that cannot be read', () => {
  const { status, stdout } = parse([join(folder, 'absent.md'), '--json']);
  expect([status, JSON.parse(stdout)]).toEqual([2, { error: expect.stringContaining('absent.md') }]);
});

test('without --json it prints a summary, and says when a command is left unread', () => {
  const { stdout, stderr } = parse([], '@perfbot ARM intel -precise\n@perfbot -amd\n```js\nbench();\n```');
  expect(stdout.split('\n')).toEqual([
    'Command          @perfbot -arm64 -intel -precise',
    'Action           run',
    'Targets          arm64, intel',
    'Switches         precise',
    'Snippet          javascript, 1 line',
    '',
  ]);
  expect(stderr).toContain('first command');
});
