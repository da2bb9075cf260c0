import { idOn } from '@perfbot/forge';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeState, describeTimeLeft } from '../messages/job-state.js';
import { SERVER_DEFAULTS } from '../settings.js';
import { openStore } from '../store/index.js';
import { Forecaster } from './forecaster.js';

function setScene() {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const store = openStore(':memory:');
  onTestFinished(store.close);
  const repository = { forge: 'github', id: 1, accountId: 7 };
  store.repositories.save(repository);
  store.workers.register(
    { name: 'only', session: 'session', isEphemeral: false, token: '', tagSets: [[]] },
    Date.now(),
  );
  const thread = { threadId: null, replyThreadId: null, pull: null, branch: 'main' };
  const cause = { origin: 'push', requester: null, isBackground: true, writtenAt: 0, createdAt: 0 };
  const run = store.runs.add({ repository, ...thread, ...cause, plan: { request: { sides: [{ commit: 'a' }] } } });
  const start = (suite) => {
    const { id } = store.jobs.add(run.id, suite, []);
    store.jobs.offer(id, 'only', 0);
    store.jobs.claim(id, 'only', Date.now());
    return id;
  };
  return { store, run, start, forecaster: new Forecaster(SERVER_DEFAULTS, store, { isUp: true }) };
}

test("a job is expected to take as long as its own suite did, or else as its repository's others", () => {
  const { store, run, start, forecaster } = setScene();
  store.jobs.end(start('size'), 'done', Date.now() + 5000);
  for (const _ of [1, 2]) store.jobs.end(start('compiler'), 'done', Date.now() + 600_000);
  const waiting = ['size', 'compiler', 'new'].map((suite) => store.jobs.add(run.id, suite, []));
  expect(waiting.map(({ id }) => forecaster.current().secondsLeft.get(id))).toEqual([5, 605, 1205]);
});

test('one login on two forges is two people, who take turns', () => {
  const { store, run, forecaster } = setScene();
  store.workers.hear('only', { isListening: true, isBusy: false }, Date.now());
  const other = { forge: 'gitea', id: idOn({ number: 1 }, 1), accountId: idOn({ number: 1 }, 7) };
  store.repositories.save(other);
  const ids = [run.repository, run.repository, other].map((repository) => {
    const asked = store.runs.add({ ...run, repository, origin: 'comment', requester: 'ada' });
    return store.jobs.add(asked.id, 'size', []).id;
  });
  expect(ids.map((id) => forecaster.current().bookings.get(id).place)).toEqual([1, 3, 2]);
});

test('an estimate counts down, and once it has run out no time is given for the job, nor for those behind it', () => {
  const { store, run, start, forecaster } = setScene();
  const ids = [start('size'), store.jobs.add(run.id, 'size', []).id];
  const after = (seconds, progress) => {
    vi.advanceTimersByTime(1000 * seconds);
    store.workers.hear('only', { isListening: true, isBusy: true }, Date.now());
    store.jobs.hear(ids[0], progress, Date.now());
    const forecast = forecaster.renew();
    return ids.map((id) => describeTimeLeft(store.jobs.get(id), forecast));
  };
  const overdue = ['taking longer than expected', 'a job ahead is taking longer than expected'];
  const building = { step: 'build', subject: 'main', secondsLeft: null };
  const measuring = { step: 'measure', subject: 'parse', done: 1, total: 3, secondsLeft: 180 };
  expect(after(60, building)).toEqual(['', 'about 3 min']);
  expect(after(120, building)).toEqual(overdue);
  expect(after(1, measuring)).toEqual(['about 3 min', 'about 5 min']);
  expect(after(60, measuring)).toEqual(['about 2 min', 'about 4 min']);
  expect(after(180, measuring)).toEqual(overdue);
  expect(after(1, { ...measuring, done: 2 })).toEqual(['about 3 min', 'about 5 min']);
});

test('a machine that is slow to boot gives no time left, and blames no other job', () => {
  const { store, run } = setScene();
  const target = { tags: ['genoa'], provider: 'any', settings: null };
  const machines = { targets: [{ target }], maxMachines: 1, hoursPerDay: 24, lifetimeSeconds: 7200 };
  const forecaster = new Forecaster({ ...SERVER_DEFAULTS, machines }, store, { isUp: true });
  const job = store.jobs.add(run.id, 'size', ['genoa']);
  store.machines.add({ name: 'slow', jobId: job.id, target, createdAt: Date.now(), deadline: Date.now() + 7_200_000 });
  const after = (seconds) => {
    vi.advanceTimersByTime(1000 * seconds);
    return describeTimeLeft(job, forecaster.renew());
  };
  expect([after(60), after(120)]).toEqual(['about 3 min', 'taking longer than expected']);
});

test('the forecast of a long queue outlasts a change, but never hides a job that is asked about', () => {
  const { store, run, forecaster } = setScene();
  for (let count = 0; count < 2000; count++) store.jobs.add(run.id, null, []);
  vi.spyOn(performance, 'now').mockReturnValueOnce(0).mockReturnValue(100);
  onTestFinished(vi.restoreAllMocks);
  const first = forecaster.current();
  const added = store.jobs.add(run.id, null, []);
  forecaster.forget();
  expect(forecaster.current()).toBe(first);
  expect(forecaster.current([added]).bookings.get(added.id).place).toBe(2001);
});

test("a side's name stays whole inside its cell", () => {
  const { store, start, forecaster } = setScene();
  const id = start('size');
  store.jobs.hear(id, { step: 'build', subject: 'a|b' }, 0);
  expect(describeState(store.jobs.get(id), forecaster.current(), { namesSide: true })).toBe('Building `a\\|b`');
});

test("a build shows its command and its last line, to the repository's readers alone, and no time left", () => {
  const { store, start, forecaster } = setScene();
  const id = start('size');
  const output = { command: 'npm ci', line: '@someone | fetched' };
  store.jobs.hear(id, { step: 'build', subject: 'main', secondsLeft: null, output }, 0);
  const [job, forecast] = [store.jobs.get(id), forecaster.current()];
  expect(describeState(job, forecast, { namesSide: true })).toBe('Building `main`: `npm ci`: `@someone \\| fetched`');
  expect([describeState(job, forecast, { namesSide: false }), describeTimeLeft(job, forecast)]).toEqual([
    'Building',
    '',
  ]);
});
