import { expect, test } from 'vitest';
import { figuresOf } from './figures.js';
import { sliceOf } from './load-slice.js';

const MS = 1e6;
const SERIAL = { connections: 1, rate: 0 };

/** From the requests' starts and ends, and each thread's time run and waited, all in milliseconds. */
function slice(requests: number[][], threads: number[][], generatorMs = 0) {
  const cpuNs = threads.reduce((total, [ran]) => total + ran * MS, 0);
  const after = threads.map(([ran, waited], id) => [id, ran * MS, waited * MS]);
  const answer = {
    starts: requests.map(([start]) => start * MS),
    ends: requests.map(([, end]) => end * MS),
    before: { threads: [], cpuNs: 0, serverNs: 0 },
    after,
    generator: { cpuNs: generatorMs * MS, waitNs: 0 },
    isBehind: false,
  };
  return sliceOf(answer, { threads: after, cpuNs, serverNs: cpuNs }, 1);
}
const inTurn = (...times: number[]) => times.map((ms, index) => [100 * index, 100 * index + ms]);
const figures = (slices, load = SERIAL, answerBytes = 10) => figuresOf(load, slices, { peakBytes: 1, answerBytes });

test("a neighbour's time on the core is in no figure", () => {
  const { values } = figures([slice(inTurn(1, 9, 1, 1), [[4, 8]])]);
  expect(values).toEqual({ time: MS, throughput: 1000, p99: MS, cpu: MS, memory: 1 });
});

test('a stall counts in full, whether the server works or sleeps', () => {
  for (const cpu of [4, 24]) {
    const slices = [slice(inTurn(1, 1, 1, 1), [[4, 0]]), slice(inTurn(1, 21, 1, 1), [[cpu, 0]])];
    expect(figures(slices).values).toMatchObject({ time: 3.5 * MS, p99: 21 * MS });
  }
});

test("threads' waits for each other count, and their waits for a neighbour don't", () => {
  // Four threads take turns on the core for 1 ms each, and the request then sleeps for 10.
  const withNeighbour = (ms: number) =>
    slice(
      inTurn(14 + ms),
      [0, 1, 2, 3].map((waited) => [1, waited + ms]),
    );
  expect(figures([0, 0, 0].map(withNeighbour)).values.time).toBe(14 * MS);
  expect(figures([0, 4, 8].map(withNeighbour)).values.time).toBe(14 * MS);
});

test('work that is put off until after the answer still counts, unless the server never rests', () => {
  const slices = [slice(inTurn(2), [[10, 0]])];
  expect(figures(slices).values).toMatchObject({ time: 10 * MS, throughput: 100, cpu: 10 * MS });
  expect(figuresOf(SERIAL, slices, { isRestless: true }).values.time).toBe(2 * MS);
});

test('at a concurrency, the time is that of a full queue', () => {
  const { values } = figures(
    [
      slice(
        [
          [0, 1],
          [0, 2],
          [1, 3],
          [2, 4],
        ],
        [[4, 0]],
      ),
    ],
    { connections: 2, rate: 0 },
  );
  expect(values).toMatchObject({ time: 2 * MS, throughput: 1000 });
});

test("at a rate, the queue behind a neighbour is left out, and that behind the server's own stall is not", () => {
  // One request is due every 10 ms, and takes 2. The second is held up for 20.
  const requests = [
    [0, 2],
    [10, 32],
    [20, 34],
    [30, 36],
    [40, 42],
  ];
  const load = { connections: 64, rate: 100 };
  expect(figures([slice(requests, [[10, 20]])], load).values).toMatchObject({
    time: 2 * MS,
    p99: 2 * MS,
    throughput: 100,
  });
  expect(figures([slice(requests, [[30, 0]])], load).values).toMatchObject({ time: 9.2 * MS, p99: 22 * MS });
});

test('at a rate, requests that sleep side by side keep their times', () => {
  const requests = [
    [0, 25],
    [10, 95],
    [20, 45],
    [30, 55],
  ];
  expect(figures([slice(requests, [[1, 0]])], { connections: 64, rate: 100 }).values.time).toBe(40 * MS);
});

test('a generator that is always busy is noticed, wherever it can hold the server back', () => {
  const isBound = (generatorMs: number, ...rest) =>
    figures([slice(inTurn(1, 1, 1, 1), [[2, 0]], generatorMs)], ...rest).isGeneratorBound;
  expect([
    isBound(4, { connections: 2, rate: 0 }),
    isBound(4, { connections: 2, rate: 1000 }),
    isBound(4, SERIAL, 1e7),
  ]).toEqual([true, true, true]);
  expect([
    isBound(2, { connections: 2, rate: 0 }),
    isBound(4, { connections: 2, rate: 100 }),
    isBound(4, SERIAL),
  ]).toEqual([false, false, false]);
});

test("the waits of a thread that never rests are not taken off a request's time", () => {
  // It gets a fifth of a core, during the other side's turn too.
  const timeOf = (ms: number) =>
    figuresOf(SERIAL, [slice(inTurn(ms), [[4, 0.8 * ms]])], { isRestless: true }).values.time;
  expect([4, 16].map(timeOf)).toEqual([4 * MS, 16 * MS]);
});
