import { expect, test } from 'vitest';
import { chooseCores, generatorCores } from './choose-cores.js';

const cores = (speed, ...all) => all.map((threads) => ({ threads: [threads].flat(), speed }));
const upTo = (count) => Array.from({ length: count }, (_, core) => core);

test.each([
  ['a system that tells nothing', [], [], [], []],
  ['one core', cores(1, 0), [0], [0], []],
  ['two cores', cores(1, 0, 1), [1], [0, 1], [0]],
  ['four cores', cores(1, ...upTo(4)), [2, 3], [1, 2, 3], [0]],
  ['one core with two threads', cores(1, [0, 1]), [0], [0, 1], [1]],
  ['two cores with two threads', cores(1, [0, 1], [2, 3]), [2], [0, 2], [0, 1]],
  ['siblings that lie far apart', cores(1, [0, 4], [1, 5], [2, 6], [3, 7]), [2, 3], [1, 2, 3], [0, 4]],
  ['slow cores last', [...cores(2, [0, 1], [2, 3]), ...cores(1, 4, 5, 6, 7)], [0, 2], [0, 2], [4, 5, 6, 7]],
  ['one prime core', [...cores(1, 0, 1), ...cores(2, 2, 3), ...cores(3, 4)], [2, 3], [2, 3], [0, 1, 4]],
  ['64 cores', cores(1, ...upTo(64)), upTo(64).slice(60), upTo(64).slice(48), upTo(48)],
])('%s', (_, topology, usual, parallel, worker) => {
  expect(chooseCores(topology, null, Infinity)).toMatchObject({ usual, parallel, worker });
});

test("the operator's cores are the only ones, and the worker leaves their siblings too", () => {
  expect(chooseCores(cores(1, [0, 2], [1, 3]), [3], Infinity)).toEqual({
    apart: [],
    usual: [3],
    parallel: [3],
    locked: [3],
    worker: [0, 2],
  });
});

test.each([
  ['one core with two threads', cores(1, [0, 1]), 64, []],
  ['two cores', cores(1, 0, 1), 64, [0, 1]],
  ['16 cores', cores(1, ...upTo(16)), 64, upTo(16).slice(8)],
  ['16 cores and little memory', cores(1, ...upTo(16)), 7, [13, 14, 15]],
  ['two cores and little memory', cores(1, 0, 1), 3, []],
])('the cores for pairs at once, of %s', (_, topology, gibibytes, apart) => {
  expect(chooseCores(topology, null, gibibytes * 1024 ** 3).apart).toEqual(apart);
});

test.each([
  [1, null, [0]],
  [2, null, [0]],
  [4, null, [1]],
  [4, [3], [0, 1, 2]],
])("of %d cores, with %j named, a service's load comes from %j", (count, named, expected) => {
  const topology = Array.from({ length: count }, (_, core) => ({ threads: [core], speed: 1 }));
  expect(generatorCores(chooseCores(topology, named, 2 ** 40))).toEqual(expected);
});
