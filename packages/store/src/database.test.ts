import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from './database.js';

test.each([
  ['run', "INSERT INTO bookmarks VALUES ('refused', 1)"],
  ['one', "INSERT INTO bookmarks VALUES ('refused', 1) RETURNING at"],
])('a write by `%s` that finds the database locked harms no later one', (method, sql) => {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-database-'));
  const [ours, theirs] = [openDatabase(join(dir, 'db')), openDatabase(join(dir, 'db'))];
  onTestFinished(() => {
    ours.close();
    theirs.close();
    rmSync(dir, { recursive: true });
  });
  ours.all('PRAGMA busy_timeout = 1');
  theirs.transaction(() => {
    theirs.run("INSERT INTO bookmarks VALUES ('theirs', 1)");
    expect(() => ours[method](sql)).toThrow('locked');
    expect(ours.all('SELECT name FROM bookmarks')).toEqual([]);
  });
  ours.hastyTransaction(() => ours.run("INSERT INTO bookmarks VALUES ('ours', 1)"));
  expect(ours.tuples('SELECT name FROM bookmarks ORDER BY name').flat()).toEqual(['ours', 'theirs']);
  expect(ours.tuples('PRAGMA synchronous')).toEqual([[2]]);
});
