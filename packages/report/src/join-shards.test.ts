import { resultsOf } from '@perfbot/contracts';
import { expect, test } from 'vitest';
import { reportOf, thrown, timed } from '../samples/reports.js';
import { joinShards } from './join-shards.js';

const shardOf = (name, rest) => reportOf([timed(name, 10, 1, 'same')], rest);

test('shards give one table, and what they all say is said once', () => {
  const common = { warnings: ['Shared.'], failures: [thrown] };
  const joined = joinShards([reportOf([], common), shardOf('a', common), shardOf('b', common)], 3);
  expect(resultsOf(joined).map(({ name }) => name)).toEqual(['a', 'b']);
  expect(joined).toMatchObject(common);
});

test('a lost shard is a failure, and different CPUs are named', () => {
  const first = shardOf('a');
  const { failures, warnings } = joinShards([first, shardOf('b', { machine: { ...first.machine, cpu: 'Other' } })], 3);
  expect(failures).toMatchObject([{ message: expect.stringContaining('1 of the 3 machines') }]);
  expect(warnings).toEqual([expect.stringContaining(`${first.machine.cpu}, Other`)]);
});
