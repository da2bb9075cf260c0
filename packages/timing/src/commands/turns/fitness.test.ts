import { expect, test } from 'vitest';
import { chooseClock, missesWaits, timeInTurns } from './clock.js';
import { differsAlways, endsOnTime, fitsTwice, mayHaveBeenCold, objectionAlone, objectionToSigns } from './fitness.js';
import { parseReading, Readings } from './readings.js';

const TURN = 40e6;
const BUSY = { ...parseReading([]), wall: TURN, threads: 1, runnable: 1, run: TURN, busiestRun: TURN };
const BY_CPU = { isSerial: true, counts: 'cpu' };
const BY_ACCOUNTS = { isSerial: false, counts: 'accounts' };

/** Fifty turns on two cores. `turnAt` says how one differs from a busy thread's. */
function launch(turnAt = (_) => ({}), more = {}) {
  const readings = new Readings(2);
  for (let turn = 0; turn < 50; turn++) readings.add({ ...BUSY, ...turnAt(turn) });
  const { wall, run } = readings.sums;
  return { wall, elapsed: wall, cpu: run, orphanCpu: 0, memory: 0, readings, ...more };
}
const waiting = (turns) => launch((turn) => (turn < turns ? { runnable: 0, run: 0, busiestRun: 0 } : {}));
const always = (reading, more) => launch(() => reading, more);
const working = (...seconds) => seconds.map((one) => always({}, { cpu: one * 1e9 }));

test.each([
  ['a busy one', launch(), null],
  ['one stray wait', waiting(1), null],
  ['a wait of 4%', waiting(2), 'sleeps'],
  ['a watch on the clock', launch((turn) => ({ readsClock: Number(turn < 5) })), 'clock'],
  ['lost CPU time', always({ disowns: 1 }), 'its children'],
  ['a short one', always({}, { cpu: 0.2e9 }), 'half a second'],
  ['a pool of threads that the other lacks', always({ threads: 33 }), 'more threads'],
  ['no readings', always({}, { readings: new Readings(2) }), 'this system'],
])('beside a busy side: %s', (_, other, words) => {
  const objection = words && expect.stringContaining(words);
  expect([objectionAlone([launch(), other]), objectionAlone([other, launch()])]).toEqual([objection, objection]);
});

test('a wait too short to tell in one launch shows in several', () => {
  expect(objectionToSigns([waiting(1), waiting(0), waiting(0)])).toBeNull();
  expect(objectionToSigns([waiting(1), waiting(0), waiting(1)])).toContain('sleeps');
});

test('only a short wait earns a second warm-up', () => {
  expect([0, 5, 30].map((turns) => mayHaveBeenCold([waiting(turns), launch()]))).toEqual([false, true, false]);
});

test('work up to a deadline, on both sides or in part of one, differs from what was done alone', () => {
  const alone = [working(2, 2.1), working(2.1, 2.1)];
  expect(differsAlways(alone, working(1, 1.05))).toBe(true);
  expect(differsAlways(alone, working(4, 4.2))).toBe(true);
  expect(differsAlways([working(2, 3)], working(2, 2.5))).toBe(true);
  expect(differsAlways(alone, working(2.3, 2.4))).toBe(false);
});

test('a cold warm-up, or noise that goes both ways, does not', () => {
  expect(differsAlways([working(5, 2), working(2, 2)], working(2, 2))).toBe(false);
  expect(differsAlways([working(2, 2.3), working(2.3, 2)], working(2, 2))).toBe(false);
});

test('a launch that always ends when it did alone goes by the clock', () => {
  const after = (...seconds) => seconds.map((one) => always({}, { elapsed: one * 1e9 }));
  expect(endsOnTime(launch(), after(2.03, 2.05, 2))).toBe(true);
  expect(endsOnTime(launch(), after(2.03, 4, 2))).toBe(false);
  expect(endsOnTime(launch(), after(2.03))).toBe(false);
});

test("two launches must fit with all of their processes' memory", () => {
  const [large, many] = [always({}, { memory: 400 }), always({ bytes: 400 }, { memory: 100 })];
  expect(fitsTwice([[launch(), large], [many]], 1000)).toBe(false);
  expect(fitsTwice([[large, large], [many]], 2000)).toBe(true);
});

test('one core is enough unless either side gains from more', () => {
  const helped = (share) => always({ run: TURN / (1 - share), runnable: 1 + share });
  const [twoThreads, shortLived] = [always({ run: 2 * TURN, runnable: 2 }), always({ runnable: 2 }, { cpu: 4e9 })];
  expect(chooseClock([helped(0.05), helped(0.06)], 2)).toEqual(BY_CPU);
  expect(chooseClock([launch(), helped(0.08)], 2)).toEqual(BY_ACCOUNTS);
  expect(chooseClock([launch(), twoThreads], 2)).toEqual(BY_ACCOUNTS);
  expect(chooseClock([shortLived, twoThreads], 2)).toEqual({ isSerial: false, counts: 'wall' });
  expect(chooseClock([twoThreads, twoThreads], 1)).toEqual(BY_CPU);
});

test("a parallel launch's time leaves out its waits for others, but not those for its own threads", () => {
  const halved = { busiestRun: TURN / 2, busiestWait: TURN / 2 };
  expect(timeInTurns(always({ ...halved, run: TURN }), BY_ACCOUNTS)).toBe(1e9);
  expect(timeInTurns(always({ ...halved, run: 2 * TURN }), BY_ACCOUNTS)).toBe(2e9);
});

test('waits that are too short for a reading to meet rule out the CPU time, and those for a core do not', () => {
  const short = { run: 0.95 * TURN, busiestRun: 0.95 * TURN };
  const others = [always(short), always({ ...short, wait: 0.05 * TURN }), always({ ...short, stolen: 0.05 * TURN })];
  expect(others.map((other) => chooseClock([launch(), other], 2).counts)).toEqual(['wall', 'cpu', 'cpu']);
  expect(others.map((other) => missesWaits(BY_CPU, [[launch(), other]]))).toEqual([true, false, false]);
});

test("a parallel launch's waits for its own jobs count, even for those that end within a turn", () => {
  // Four jobs share the two cores, and a quarter of their work is in no reading.
  const jobs = { runnable: 4, run: 1.5 * TURN, busiestRun: TURN / 2, busiestWait: TURN / 2 };
  expect(timeInTurns(always(jobs, { cpu: 4e9 }), BY_ACCOUNTS)).toBe(2e9);
  const withSerialEnd = launch((turn) => (turn < 40 ? jobs : {}), { cpu: 3.6e9 });
  expect(timeInTurns(withSerialEnd, BY_ACCOUNTS)).toBeGreaterThan(1.9e9);
  const withNeighbour = { ...jobs, run: 0.75 * TURN, busiestRun: TURN / 4, busiestWait: 0.75 * TURN };
  expect(timeInTurns(always(withNeighbour, { cpu: 2e9 }), BY_ACCOUNTS)).toBe(1e9);
});
