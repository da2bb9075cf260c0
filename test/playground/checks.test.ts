import { expect, it } from 'vitest';
import { setScene, statusOf } from './scene.js';

const as = 'maintainer';

it("keeps check runs within GitHub's limits, and tells the App of their buttons", async () => {
  const { repo, api, hooks, openPull, violations } = await setScene();
  const { headSha: head_sha } = await openPull();
  const button = { label: 'Again', description: 'Once more', identifier: 'again' };
  const create = (fields) => api('POST /check-runs', { name: 'size', head_sha, ...fields });
  for (const wrong of [
    { head_sha: 'faster' },
    { completed_at: '2026-01-01T00:00:00Z' },
    { output: { title: 'Long', summary: 'é'.repeat(40_000) } },
  ]) {
    expect(await statusOf(create(wrong))).toBe(422);
  }
  // The description names no refusal for this operation.
  expect(violations.splice(0).filter((line) => !line.endsWith('undeclared status 422'))).toEqual([]);

  const { id, pull_requests } = await create({ external_id: 'mine' });
  expect(pull_requests).toMatchObject([{ number: 1 }]);
  await expect(repo.rerunCheck({ as, id })).rejects.toThrow('Only a completed');
  await api('PATCH /check-runs/{id}', { id, conclusion: 'neutral', actions: [button] });
  await expect(repo.rerunCheck({ as: 'stranger', id })).rejects.toThrow('no write access');
  await repo.rerunCheck({ as, id, action: 'again' });
  await repo.rerunCheck({ as, id });
  await repo.rerunAllChecks({ as, commit: head_sha });
  expect(hooks.filter(({ payload }) => payload.sender.login === as).slice(-3)).toMatchObject([
    { name: 'check_run.requested_action', payload: { requested_action: { identifier: 'again' } } },
    { name: 'check_run.rerequested', payload: { check_run: { external_id: 'mine', status: 'completed' } } },
    { name: 'check_suite.rerequested', payload: { check_suite: { head_sha } } },
  ]);

  await create({});
  const count = async (query) => (await api('GET /commits/{ref}/check-runs', { ref: head_sha, ...query })).total_count;
  expect([await count({}), await count({ filter: 'all' }), await count({ check_name: 'other' })]).toEqual([1, 2, 0]);
});

it('lists git trees, and says where it has cut one', async () => {
  const { api } = await setScene({}, { treeLimit: 2 });
  const list = (tree_sha, query = {}) => api('GET /git/trees/{tree_sha}', { tree_sha, ...query });
  const root = await list('main');
  expect(root).toMatchObject({ truncated: false, tree: [{ path: 'README.md', type: 'blob' }, { type: 'tree' }] });
  expect(await list(root.tree[1].sha)).toMatchObject({ tree: [{ path: 'sum.js' }] });
  expect(await list('main', { recursive: '1' })).toMatchObject({ truncated: true, tree: { length: 2 } });
  expect(await statusOf(list('f'.repeat(40)))).toBe(404);
});
