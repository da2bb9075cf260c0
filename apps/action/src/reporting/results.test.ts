import { afterEach, expect, test, vi } from 'vitest';
import { reportOf, timed } from '../../../../packages/report/samples/reports.js';
import { gatherResults } from './results.js';

afterEach(() => void vi.restoreAllMocks());

test('a shard that found other benchmarks counts as missing, and one that found none keeps its failure', async () => {
  vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const report = reportOf([timed('a', 10, 1, 'same')]);
  const [{ base, head }] = report.comparisons;
  const lists = [null, 'one', 'other', 'one', null];
  const uploads = { read: async (id) => ({ suites: [{ report, steps: [], listed: lists[id] }] }), zipUrl: String };
  const jobs = lists.map(() => ({ target: [] }));
  const [{ parts, shards }] = await gatherResults(uploads, jobs, { sides: [base, head], commits: [] });
  expect([parts.map(({ zip }) => zip), shards]).toEqual([['0', '1', '3', '4'], 5]);
});
