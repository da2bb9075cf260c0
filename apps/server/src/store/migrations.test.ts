import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { removeFolder } from '../../../../test/support/system.js';
import { openStore } from './index.js';
import { MIGRATIONS } from './migrations.js';

/** Entry N is what a server of version N + 1 stored, beyond what the earlier ones did. */
const STORED = [
  `INSERT INTO repositories VALUES (1, 7, '{"id":1,"installationId":7,"owner":"acme","name":"widgets"}');
   INSERT INTO threads (id, repository_id, number) VALUES (1, 1, 5);
   INSERT INTO runs VALUES (1, 1, 'comment', NULL, 'abc', 1, 1, 5, 'maintainer', 0, 10, 11, '{"suites":[]}');
   INSERT INTO jobs (run_id, target, link, state, worker, attempt, ended_at) VALUES (1, '["x64"]', 'aa', 'done', 'one', 1, 20);
   INSERT INTO jobs (run_id, target, link, state) VALUES (1, '["arm64"]', 'bb', 'queued');
   INSERT INTO workers VALUES ('one', 'session', '[["x64"]]', 1, 0, 20, 0);
   INSERT INTO deliveries (guid, event, payload, received_at) VALUES ('guid', 'ping', '{}', 1);
   INSERT INTO messages (thread_id, content, marker, created_at) VALUES (1, '{"kind":"comment","body":"Hello"}', 'm', 1);`,
  `INSERT INTO branches (id, repository_id, name) VALUES (1, 1, 'main');
   INSERT INTO branch_commits (id, branch_id, commit_id, position, title) VALUES (1, 1, 'abc', 1, 'First');
   INSERT INTO tracks (id, branch_id, suite, machine) VALUES (1, 1, 'size', 'linux_x64');
   INSERT INTO series (id, track_id, benchmark, metric, unit, direction) VALUES (1, 1, 'all', 'size', 'B', 'smaller');
   INSERT INTO points (series_id, commit_row, value) VALUES (1, 1, 42);`,
  `INSERT INTO job_summaries VALUES (1, '{"headline":"1 larger"}');`,
  `INSERT INTO worker_tokens VALUES ('pool', 'hash', 1); INSERT INTO job_files VALUES (1, 99, NULL);`,
  `INSERT INTO former_tag_sets VALUES ('["big"]', 20); UPDATE jobs SET worker_tag_sets = '[["x64"]]' WHERE id = 1;`,
  `INSERT INTO machines (name, job_id, target, state, created_at, deadline) VALUES ('made', 2, '{}', 'booting', 1, 2);`,
];

test.each(MIGRATIONS.map((_, index) => index + 1))('what version %i stored opens whole', (version) => {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-store-'));
  onTestFinished(() => removeFolder(dir));
  const old = new DatabaseSync(join(dir, 'perfbot.db'));
  expect(STORED).toHaveLength(MIGRATIONS.length);
  for (let step = 0; step < version; step++) old.exec(`${MIGRATIONS[step]}; ${STORED[step]}`);
  old.exec(`PRAGMA user_version = ${version}`);
  old.close();

  const store = openStore(join(dir, 'perfbot.db'));
  onTestFinished(store.close);
  expect(store.findDamage()).toBeNull();
  expect(store.runs.get(1)).toMatchObject({ origin: 'comment', pull: 5, link: expect.stringMatching(/^[\da-f]{40}$/) });
  expect(store.jobs.ofRun(1)).toMatchObject([
    { link: 'aa', state: 'done' },
    { target: ['arm64'], state: 'queued' },
  ]);
  expect(store.workers.find('one')).toMatchObject({ tagSets: [['x64']], token: '' });
  expect(store.jobs.workerTagSets(1)).toEqual([['x64']]);
  expect(store.workers.formerTagSets(0)).toEqual(version >= 5 ? [['big']] : []);
  expect(store.machines.unremoved().map(({ name }) => name)).toEqual(version >= 6 ? ['made'] : []);
  expect(store.machines.databaseId).toMatch(/^[\da-f]{32}$/);
  expect(store.deliveries.dueIds(1)).toEqual([1]);
  expect(store.messages.next(7, 1, { withEdits: true }).content.body).toBe('Hello');
  expect(store.history.seriesOf(1).map(({ latest }) => latest)).toEqual(version >= 2 ? [42] : []);
  expect(store.pageQueries.summaryOf(1)?.headline).toBe(version >= 3 ? '1 larger' : undefined);
  expect([store.workerTokens.all().length, store.keptFiles.totalBytes()]).toEqual(version >= 4 ? [1, 99] : [0, 0]);
});
