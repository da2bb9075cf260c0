import { expect, test } from 'vitest';
import { mayRunInParallel } from '../commands/parallel.js';
import { runsInParallel } from './parallel.js';

test.each([
  ['one thread', 10, { cpuNs: 10, runNs: 10, waitNs: 0 }, false],
  ['one thread beside a busy neighbour', 20, { cpuNs: 11, runNs: 10, waitNs: 18 }, false],
  ['work handed to one other thread', 10, { cpuNs: 10, runNs: 1, waitNs: 0 }, false],
  ['two workers', 10, { cpuNs: 20, runNs: 1, waitNs: 0 }, true],
  ['two workers beside busy neighbours', 20, { cpuNs: 20, runNs: 1, waitNs: 20 }, true],
])('slices of %s', (_, wallNs, accounts, expected) => {
  expect(runsInParallel(Array(10).fill({ wallNs, costNs: wallNs, accounts }))).toBe(expected);
});

test.each([
  ['one thread', { wall: 100e6, waited: null, cpu: 98e6, preemptions: 1 }, false],
  ['two threads', { wall: 100e6, waited: null, cpu: 180e6, preemptions: 1 }, true],
  ['long sleeps, which could hide them', { wall: 100e6, waited: 0, cpu: 40e6, preemptions: 1 }, true],
  ['waits that are not known', { wall: 100e6, waited: null, cpu: 100e6, preemptions: 40 }, true],
  ['one thread that waited', { wall: 200e6, waited: 100e6, cpu: 100e6, preemptions: 40 }, false],
  ['two threads that waited', { wall: 200e6, waited: 100e6, cpu: 200e6, preemptions: 80 }, true],
])('a command with %s', (_, timing, expected) => {
  expect(mayRunInParallel(timing)).toBe(expected);
});
