import { serves } from '@perfbot/contracts/worker';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { schedule } from './schedule.js';

/** Each is `REQUESTER` or `REQUESTER:TAG`. The requester `history` is background work. */
const jobs = (...specs: string[]) =>
  specs.map((spec, index) => {
    const [requester, ...target] = spec.split(':');
    return { id: index + 1, requester, target, isBackground: requester === 'history', expectedSeconds: 60 };
  });
const worker = (name, tags = [name], rest = {}) => ({ name, tagSets: [tags], freeIn: 0, isSuspect: false, ...rest });
const order = (bookings) => [...bookings.keys()];
const startingNow = (bookings) =>
  Object.fromEntries([...bookings].filter(([, { startsIn }]) => startsIn === 0).map(([id, one]) => [id, one.worker]));

test('people take turns, and each keeps their own order', () => {
  expect(order(schedule(jobs('a', 'a', 'a', 'b', 'c', 'b'), [worker('w')], []))).toEqual([1, 4, 5, 2, 6, 3]);
});

test('whoever a worker served last goes last', () => {
  const turns = [{ worker: 'w', requester: 'a', at: 1 }];
  expect(order(schedule(jobs('a', 'a', 'b'), [worker('w')], turns))).toEqual([3, 1, 2]);
});

test('two free workers go to two people', () => {
  expect(startingNow(schedule(jobs('a', 'a', 'b'), [worker('v'), worker('w')], []))).toEqual({ 1: 'v', 3: 'w' });
});

test('many spellings of a target win no more turns', () => {
  const bookings = schedule(jobs('a:x64', 'a:linux', 'a', 'b:x64'), [worker('w', ['x64', 'linux'])], []);
  expect(order(bookings)).toEqual([1, 4, 2, 3]);
});

test("a person's jobs for other machines cost them no turn here", () => {
  const turns = [
    { worker: 'x64', requester: 'a', at: 1 },
    { worker: 'arm', requester: 'b', at: 2 },
  ];
  const bookings = schedule(jobs('a:x64', 'b:arm', 'b:away', 'b:x64'), [worker('x64'), worker('arm')], turns);
  expect(startingNow(bookings)).toEqual({ 2: 'arm', 4: 'x64' });
  expect(bookings.has(3)).toBe(false);
});

test('people go before background work, which takes what they leave', () => {
  const bookings = schedule(jobs('history', 'history', 'a:w', 'a:w'), [worker('w'), worker('spare')], []);
  expect(startingNow(bookings)).toEqual({ 1: 'spare', 3: 'w' });
  expect(bookings.get(4)).toMatchObject({ worker: 'w', startsIn: 60 });
});

test('a job that any worker can do leaves the special one to the job that needs it', () => {
  const workers = [worker('intel', ['x64', 'intel']), worker('amd', ['x64', 'amd'])];
  expect(startingNow(schedule(jobs('a:x64', 'a:intel'), workers, []))).toEqual({ 1: 'amd', 2: 'intel' });
});

test('a worker that has lost a job picks last', () => {
  expect(startingNow(schedule(jobs('a'), [worker('v', [], { isSuspect: true }), worker('w')], []))).toEqual({ 1: 'w' });
});

test('a place counts only the jobs ahead on workers that serve the target', () => {
  const workers = [worker('x64', ['x64'], { freeIn: 30 }), worker('arm', ['arm'], { freeIn: 5 })];
  const bookings = schedule(jobs('a:arm', 'a:arm', 'a:x64', 'a:x64'), workers, []);
  expect([3, 4].map((id) => bookings.get(id))).toEqual([
    { worker: 'x64', place: 1, startsIn: 30 },
    { worker: 'x64', place: 2, startsIn: 90 },
  ]);
});

test('far down a long queue, people still take turns before background work', () => {
  const many = (spec) => Array(300).fill(spec);
  const bookings = schedule(jobs(...many('history'), ...many('a'), ...many('b'), 'c:away'), [worker('w')], []);
  expect([600, 900, 1, 300].map((id) => bookings.get(id).place)).toEqual([599, 600, 601, 900]);
  expect(bookings.get(300).startsIn).toBe(899 * 60);
  expect(bookings.has(901)).toBe(false);
});

test('every job that can run is booked on a fit worker, one at a time, and no fit worker idles', () => {
  const tags = fc.subarray(['p', 'q', 'r']);
  const specs = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'history'), tags).map((parts) => parts.flat().join(':')));
  fc.assert(
    fc.property(specs, fc.array(fc.tuple(tags, fc.nat(2))), (words, machines) => {
      const workers = machines.map(([own, freeIn], index) => worker(`w${index}`, own, { freeIn }));
      const waiting = jobs(...words);
      const bookings = schedule(waiting, workers, []);
      const taken = Object.values(startingNow(bookings));
      expect(new Set(taken).size).toBe(taken.length);
      for (const job of waiting) {
        const fit = workers.filter(({ tagSets }) => serves(tagSets, job.target));
        const booking = bookings.get(job.id);
        expect(fit.some(({ name }) => name === booking?.worker)).toBe(fit.length > 0);
        if (booking?.startsIn > 0)
          expect(fit.filter((one) => one.freeIn === 0 && !taken.includes(one.name))).toEqual([]);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
