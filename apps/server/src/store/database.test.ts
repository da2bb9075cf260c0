import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { removeFolder } from '../../../../test/support/system.js';
import { openDatabase } from './database.js';

function newPath() {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-database-'));
  onTestFinished(() => removeFolder(dir));
  return join(dir, 'db');
}

function open(path) {
  const database = openDatabase(path);
  onTestFinished(() => database.close());
  return database;
}

test.each([
  ['run', "INSERT INTO bookmarks VALUES ('refused', 1)"],
  ['one', "INSERT INTO bookmarks VALUES ('refused', 1) RETURNING at"],
])('a write by `%s` that finds the database locked harms no later one', (method, sql) => {
  const path = newPath();
  const [ours, theirs] = [open(path), open(path)];
  ours.all('PRAGMA busy_timeout = 1');
  theirs.transaction(() => {
    theirs.run("INSERT INTO bookmarks VALUES ('theirs', 1)");
    expect(() => ours[method](sql)).toThrow('locked');
    expect(ours.all('SELECT name FROM bookmarks')).toEqual([]);
  });
  ours.unsyncedTransaction(() => ours.run("INSERT INTO bookmarks VALUES ('ours', 1)"));
  expect(ours.tuples('SELECT name FROM bookmarks ORDER BY name').flat()).toEqual(['ours', 'theirs']);
  expect(ours.tuples('PRAGMA synchronous')).toEqual([[2]]);
});

// https://sqlite.org/wal.html#walresetbug
test('SQLite is 3.51.3 or later, in which a write may race a checkpoint', () => {
  const { version } = open(':memory:').one('SELECT sqlite_version() AS version');
  expect(version.localeCompare('3.51.3', 'en', { numeric: true })).toBeGreaterThanOrEqual(0);
});

test('opening a current database neither writes nor waits for a writer', () => {
  const path = newPath();
  const server = open(path);
  const before = server.tuples('PRAGMA data_version');
  open(path);
  expect(server.tuples('PRAGMA data_version')).toEqual(before);
  server.transaction(() => expect(open(path).tuples('PRAGMA journal_mode')).toEqual([['wal']]));
});

test('a number comes back as it went in, however small or large', () => {
  const database = open(':memory:');
  database.run('CREATE TABLE numbers (value REAL) STRICT');
  const comesBack = (value) => database.one('INSERT INTO numbers VALUES (?) RETURNING value', value).value === value;
  fc.assert(fc.property(fc.double({ noNaN: true }), comesBack), {
    seed: 1,
    numRuns: 2000,
    examples: [[1e-17], [Number.MIN_VALUE], [2 ** 31], [2 ** 60]],
  });
});

test('one statement gives rows as objects and as arrays', () => {
  const database = open(':memory:');
  expect([database.tuples('SELECT 1 AS n'), database.all('SELECT 1 AS n')]).toEqual([[[1]], [{ n: 1 }]]);
});

test("another process's lock holds until it is killed, and just what it committed stays", async () => {
  const path = newPath();
  const ours = open(path);
  const script = `
    const { DatabaseSync } = require('@photostructure/sqlite');
    globalThis.database = new DatabaseSync(process.argv[1]);
    database.exec("INSERT INTO bookmarks VALUES ('committed', 1); BEGIN; INSERT INTO bookmarks VALUES ('not', 1)");
    console.log('writing');
    process.stdin.resume();`;
  const theirs = spawn(process.execPath, ['--eval', script, path], { cwd: import.meta.dirname });
  onTestFinished(() => void theirs.kill());
  await once(theirs.stdout, 'data');
  ours.all('PRAGMA busy_timeout = 1');
  const write = () => ours.run("INSERT INTO bookmarks VALUES ('ours', 1)");
  expect(write).toThrow('locked');

  theirs.kill('SIGKILL');
  await once(theirs, 'exit');
  write();
  expect(open(path).tuples('SELECT name FROM bookmarks ORDER BY name').flat()).toEqual(['committed', 'ours']);
  expect(ours.tuples('PRAGMA integrity_check')).toEqual([['ok']]);
});
