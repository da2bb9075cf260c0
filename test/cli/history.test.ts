import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openStore } from '@perfbot/server/store';
import { expect, onTestFinished, test } from 'vitest';
import { BIN } from '../support/command.js';

const perfbot = (args, input, dataDir = '') =>
  spawnSync(BIN, args, { input, encoding: 'utf8', env: { PATH: process.env.PATH, PERFBOT_DATA_DIR: dataDir } });

const rows = Array.from({ length: 20 }, (_, row) => `c${row};${row < 12 ? 10 : 12},0${(row * 7) % 10};7`);
const SHEET = ['Nightly;;', 'commit;=parse (ms);size (B/op)', ...rows, ';;'].join('\r\n');

/** The data folder of a server that knows these repositories. */
function dataFolder(...names) {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-history-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  if (names.length === 0) return dir;
  const store = openStore(join(dir, 'perfbot.db'));
  for (const [id, name] of names.entries()) {
    store.repositories.save({ id, forge: 'github', accountId: 1, owner: 'acme', name, defaultBranch: 'main' });
  }
  store.close();
  return dir;
}

test('detect finds the change in a sheet, for programs and for people', () => {
  const { status, stdout, stderr } = perfbot(['detect', '-', '--json'], Buffer.from(`\ufeff${SHEET}`, 'utf16le'));
  expect([status, stderr]).toEqual([0, 'Warning: Line 1 was taken for a title: Nightly\n']);
  expect(JSON.parse(stdout).series).toMatchObject([
    { name: '=parse (ms)', changes: [{ index: 12, label: 'c12', ratio: expect.closeTo(1.19, 1), kind: 'step' }] },
    { name: 'size (B/op)', changes: [] },
  ]);
  expect(perfbot(['detect', '-'], SHEET).stdout).toMatch(
    /At c12: 10\.\d ms → 12\.\d ms.*\n\n1 change in 1 of 2 series/,
  );
  expect(perfbot(['detect', '-', '--min-change', '30'], SHEET).stdout).toBe('No change in 2 series, over 20 rows.\n');
});

test('detect says what is ambiguous', () => {
  const { status, stdout } = perfbot(['detect', '-', '--json'], 'commit;x\na;987\nb;1,234\n');
  expect(status).toBe(2);
  expect(JSON.parse(stdout).error).toContain('Line 3, x: 1,234 could be 1234 or 1.234');
});

test('importing twice doubles nothing, and an export moves without loss and can be checked', () => {
  const dir = dataFolder('old', 'new', 'newer');
  const history = (args, input = '') => perfbot(['history', ...args], input, dir);
  for (const _ of [1, 2]) {
    const { stdout } = history(['import', '-', '--repo', 'Acme/old', '--suite', 'micro'], SHEET);
    expect(stdout).toBe('Imported 40 results of 2 series into main of acme/old.\n');
  }
  const csv = history(['export', '--repo', 'acme/old']).stdout;
  expect(csv.split('\n')).toHaveLength(22);
  expect(csv).toMatch(
    /^commit,date,title,'=parse \| time \| ns \| smaller is better \| micro \| imported,.*\nc0,,,10000000,7\n/,
  );
  expect(JSON.parse(perfbot(['detect', '-', '--json'], csv).stdout).series[0].changes).toMatchObject([
    { label: 'c12' },
  ]);

  history(['import', '-', '--repo', 'acme/new'], csv);
  history(['import', '-', '--repo', 'acme/newer'], history(['export', '--repo', 'acme/new', '--json']).stdout);
  expect(history(['export', '--repo', 'acme/newer']).stdout).toBe(csv);

  expect(history(['export']).stderr).toContain('Name a repository with --repo. It knows acme/old, acme/new');
  expect(history(['export', '--repo', 'acme/old', '--suite', 'big']).stderr).toContain('suite big, only of micro');
});

test('a wrong data folder is named, and left as it is', () => {
  const dir = dataFolder();
  const { status, stderr } = perfbot(['history', 'import', '-'], SHEET, dir);
  expect([status, readdirSync(dir)]).toEqual([2, []]);
  expect(stderr).toContain(`${dir} holds no database`);
});
