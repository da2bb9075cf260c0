import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { removeFolder } from '../../../../test/support/system.js';
import { openStore } from './index.js';
import { MIGRATIONS } from './migrations.js';

const name = { suite: 'size', machine: 'linux_x64', benchmark: 'all', metric: 'size', unit: 'B', direction: 'smaller' };
const facts = (...commits) => commits.map((commit) => ({ commit, title: '', at: null }));

/** A database of the version before history, with a finished job of a push. */
function openUpgraded() {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-history-'));
  const old = new DatabaseSync(join(dir, 'perfbot.db'));
  old.exec(`${MIGRATIONS[0]} PRAGMA user_version = 1;
    INSERT INTO repositories VALUES (1, 7, '{"id":1}');
    INSERT INTO runs (id, repository_id, origin, branch, head_commit, is_background, written_at, created_at, plan)
      VALUES (5, 1, 'push', 'main', 'b', 1, 0, 0, '{}');
    INSERT INTO jobs (id, run_id, suite, target, link, state) VALUES (9, 5, 'size', '[]', 'ab', 'done');`);
  old.close();
  const store = openStore(join(dir, 'perfbot.db'));
  onTestFinished(() => {
    store.close();
    removeFolder(dir);
  });
  const branchId = store.branches.ensure(1, 'main');
  const groupId = store.seriesGroups.ensure(branchId, 'size', 'linux_x64');
  const measure = (commit, value, cpu = 'old') => {
    const row = store.branches.rowOf(branchId, commit);
    store.seriesGroups.addMeasurement(groupId, row, { jobId: 9, baseCommit: null, cpu, image: '', benchmark: '' });
    const point = { value, measured: value, level: value, error: 0 };
    store.seriesGroups.addPoint(store.seriesGroups.ensureSeries(groupId, name), row, point);
  };
  const read = (range = {}) =>
    store.history.points(store.history.seriesOf(1)[0], range).map(({ commit, value }) => `${commit}=${value}`);
  const bring = (commits, values) => store.importHistory(1, { branch: 'main', commits, series: [{ ...name, values }] });
  return { store, branchId, groupId, measure, read, bring };
}

test('the migration keeps runs and their jobs', () => {
  const { store } = openUpgraded();
  expect(store.jobs.get(9)).toMatchObject({ runId: 5, origin: 'push', branch: 'main', head: 'b' });
});

test("points and marks are in git's order, and a forced push takes some away", () => {
  const { store, branchId, groupId, measure, read } = openUpgraded();
  measure('d', 4, 'new');
  store.branches.setTip(branchId, null, facts('a', 'b', 'c', 'd'));
  measure('a', 1);
  measure('c', 3, 'new');
  expect(read()).toEqual(['a=1', 'c=3', 'd=4']);
  expect(read({ last: 2 })).toEqual(['c=3', 'd=4']);
  expect(store.history.marks(groupId)).toEqual([{ commit: 'c', position: 3, changed: ['cpu'] }]);

  store.branches.setTip(branchId, store.branches.positionOf(branchId, 'b'), facts('e'));
  measure('e', 5);
  expect(read()).toEqual(['a=1', 'e=5']);
  expect(store.history.marks(groupId)).toEqual([]);
  expect(store.history.seriesOf(1)).toMatchObject([{ ...name, branch: 'main', latest: 5 }]);
});

test('imports are merged, come before what git has placed, and replace nothing that was measured', () => {
  const { store, branchId, groupId, measure, read, bring } = openUpgraded();
  const hash = 'abc1234'.padEnd(40, '0');
  store.branches.setTip(branchId, null, facts(hash));
  measure(hash, 9);
  expect(bring(facts('v2', 'v4', 'abc1234'), [2, 0.1 + 0.2, 8])).toEqual({ stored: 2, measured: 1 });
  bring(facts('v1', 'v2', 'v3', 'v4', 'v5'), [1, 2.5, 3, null, 5]);
  expect(read()).toEqual(['v1=1', 'v2=2.5', 'v3=3', `v4=${0.1 + 0.2}`, 'v5=5', `${hash}=9`]);
  expect(store.history.marks(groupId)).toMatchObject([{ commit: hash, changed: ['import'] }]);
});
