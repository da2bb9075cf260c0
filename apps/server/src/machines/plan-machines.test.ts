import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planMachines } from './plan-machines.js';

const HOUR = 3_600_000;
const NOW = 100 * HOUR;
const target = (...tags) => ({ target: { tags, provider: 'any', settings: null }, env: {} });
const SETTINGS = {
  targets: [target('genoa', 'amd', 'linux'), target('amd', 'windows'), target('milan', 'amd', 'linux')],
  ...{ maxMachines: 2, hoursPerDay: 24, lifetimeSeconds: 7200, waitSeconds: 300, sweepSeconds: 300 },
};

function demand(id, { workerIn = null, waitedSeconds = 0, ...job } = {}) {
  return { job: { id, target: ['genoa'], requester: 'ada', isBackground: false, ...job }, workerIn, waitedSeconds };
}

function failure(reason, secondsAgo, tookSeconds = 0) {
  return { jobId: 1, reason, createdAt: NOW - (secondsAgo + tookSeconds) * 1000, at: NOW - secondsAgo * 1000 };
}

function plan(demands, { settings, ...supply } = {}) {
  const usual = { machines: [], failed: [], hoursUsed: 0, turns: [], patienceSeconds: 1800, now: NOW };
  const plans = planMachines(demands, { ...usual, ...supply, settings: { ...SETTINGS, ...settings } });
  return demands
    .map(({ job }) => plans.get(job.id))
    .map((one) => one?.target?.tags[0] ?? one?.limit ?? one?.kind ?? null);
}

test('a job is left to a standing worker that will take it soon, until it has waited long enough', () => {
  const cases = [
    { workerIn: 300 },
    { workerIn: 301 },
    { workerIn: 10, waitedSeconds: 291 },
    { workerIn: 0, waitedSeconds: 999 },
  ];
  expect(cases.flatMap((one) => plan([demand(1, one)]))).toEqual([null, 'genoa', 'genoa', null]);
});

test('a job for any worker gets a machine only where there is no worker, and one for an unknown target gets none', () => {
  const demands = [
    demand(1, { target: [], workerIn: 9999 }),
    demand(2, { target: [] }),
    demand(3, { target: ['turin'] }),
  ];
  expect(plan(demands)).toEqual([null, 'genoa', null]);
});

test('people take turns, and go before the background', () => {
  const demands = [
    demand(1, { requester: '#1', isBackground: true }),
    demand(2),
    demand(3),
    demand(4, { requester: 'bo' }),
  ];
  expect(plan(demands)).toEqual(['machines', 'genoa', 'machines', 'genoa']);
  const turns = [{ worker: '', requester: 'ada', at: 1 }];
  expect(plan(demands, { turns, settings: { maxMachines: 1 } })).toEqual(['machines', 'machines', 'machines', 'genoa']);
});

test('a job that a worker can take in the end never fails for want of a machine', () => {
  const failed = [failure('refused', 0)];
  expect(plan([demand(1, { workerIn: 9999 }), demand(2, { workerIn: 9999 })], { failed, hoursUsed: 23 })).toEqual([
    null,
    null,
  ]);
  expect(plan([demand(1), demand(2)], { failed, hoursUsed: 23 })).toEqual(['given-up', 'hours']);
});

test.each([
  ['the next of the same system, at once', { capacity: 0 }, 'milan'],
  ['a pause after each round', { capacity: 20, quota: 14 }, 'paused'],
  ['the first again after that', { capacity: 20, quota: 15 }, 'genoa'],
  ['one that may pass, beside one that refuses', { capacity: 20, refused: 20 }, 'genoa'],
  ['no pause after a boot', { late: 1, mismatch: 0 }, 'genoa'],
  ['three that were paid for', { late: 2, mismatch: 1, reclaimed: 0 }, 'given-up'],
])('after failures: %s', (_, secondsAgo, outcome) => {
  const failed = Object.entries(secondsAgo).map(([reason, ago]) => failure(reason, ago));
  expect(plan([demand(1, { target: ['amd'] })], { failed })).toEqual([outcome]);
});

test('patience runs out only while a provider is being asked', () => {
  const after = (...failed) => plan([demand(1)], { failed })[0];
  const every = (seconds, count, took = 0) =>
    Array.from({ length: count }, (_, index) => failure('capacity', (count - 1 - index) * seconds, took));
  expect([after(...every(300, 6)), after(...every(300, 7))]).toEqual(['paused', 'given-up']);
  expect(after(...every(1000, 2, 900))).toBe('given-up');
  // In between, the job had a spot machine for an hour.
  expect(after(...every(3600, 2))).toBe('paused');
  expect(after(failure('late', 901, 900), failure('late', 1, 900), failure('capacity', 0))).toBe('paused');
});

test('whatever is asked, neither limit is passed, even if every machine lives until its deadline', () => {
  const machine = fc.record({
    state: fc.constantFrom('booting', 'running', 'removing'),
    deadline: fc.integer({ min: NOW - HOUR, max: NOW + 2 * HOUR }),
  });
  const scene = [fc.array(machine, { maxLength: 5 }), fc.nat(30), fc.integer({ min: 1, max: 8 }), fc.nat(12)] as const;
  const holds = fc.property(...scene, (made, hoursUsed, maxMachines, count) => {
    const machines = made.map((one) => ({ ...one, jobId: -1, requester: 'bo' }));
    const demands = Array.from({ length: count }, (_, id) => demand(id));
    const started = plan(demands, { machines, hoursUsed, settings: { maxMachines } }).filter(
      (one) => one === 'genoa',
    ).length;
    const promised = machines.reduce((sum, { deadline }) => sum + Math.max(0, deadline - NOW) / HOUR, hoursUsed);
    const fits = (more) => machines.length + more <= maxMachines && promised + 2 * more <= 24 + 1e-9;
    return (started === 0 || fits(started)) && (started === count || !fits(started + 1));
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});
