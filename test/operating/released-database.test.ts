import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FORGES } from '@perfbot/forge';
import { openStore } from '@perfbot/server/store';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';

const [ID, INSTALLATION] = [1798595023787, 1798595023789];
const LATER = Number.MAX_SAFE_INTEGER;

test("what the release stored opens whole, as GitHub's, and its work goes on", () => {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-released-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const raw = new DatabaseSync(join(dir, 'perfbot.db'));
  onTestFinished(() => raw.close());
  raw.exec(`BEGIN; ${readFileSync(join(import.meta.dirname, 'released-database.sql'))}; COMMIT`);
  const tables = raw.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all();
  const sizes = () => tables.map(({ name }) => [name, raw.prepare(`SELECT count(*) AS n FROM ${name}`).get().n]);
  const before = sizes();

  const store = openStore(join(dir, 'perfbot.db'));
  onTestFinished(store.close);
  expect([store.findDamage(), sizes(), raw.prepare('PRAGMA foreign_key_check').all()]).toEqual([null, before, []]);

  // A delivery that was waiting names the stored repository, with the ids that builds and markers are keyed by.
  const settings = { forge: 'github', apiUrl: 'http://127.0.0.1', appId: 1, privateKey: 'unused' };
  const github = FORGES[0].connect(settings, AbortSignal.abort(), () => {});
  const [delivery, ...others] = store.deliveries.dueIds(LATER).map((id) => store.deliveries.get(id));
  const [posting] = github.decode(delivery);
  expect([delivery.forge, posting.body, others]).toEqual(['github', '@perfbot status', []]);
  expect(posting.repository).toMatchObject({ id: ID, forge: 'github', accountId: INSTALLATION });
  expect(store.repositories.all()).toEqual([posting.repository]);

  const answered = { ...posting, key: 'comment-1798595023803' };
  const elsewhere = { ...answered, repository: { forge: 'other' } };
  expect([answered, posting, elsewhere].map((one) => store.commands.has(one))).toEqual([true, false, false]);
  expect(['github', 'other'].map((forge) => store.jobs.countUnfinishedOf(forge, 'maintainer'))).toEqual([1, 0]);
  expect(store.timestamps.get('deliveries github')).toBe(1798595024012);
  expect(store.messages.accountsDue(LATER)).toEqual([INSTALLATION]);
  expect(store.schedules.repositoriesDue(LATER)).toEqual([ID]);
  expect(store.checks.get(1)).toMatchObject({ remoteId: expect.any(Number), result: { conclusion: 'success' } });
  expect(store.findings.openRegressions(ID)).toMatchObject([{ issueNumber: 1, title: 'Update index.js' }]);
  expect(store.bisections.get(1).plan.candidates).toMatchObject([{ benchmark: 'all', metric: 'size' }]);
  const [series] = store.history.seriesOf(ID);
  expect(store.history.points(series).map(({ value }) => value)).toEqual([1000, 1000, 1500]);
});
