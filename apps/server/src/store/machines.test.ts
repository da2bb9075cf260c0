import { expect, onTestFinished, test } from 'vitest';
import { Providers } from '../machines/providers.js';
import { SERVER_DEFAULTS } from '../settings.js';
import { openStore } from './index.js';

const HOUR = 3_600_000;

function open() {
  const store = openStore(':memory:');
  onTestFinished(store.close);
  return store;
}

test('a machine counts for its time within the day, until it is removed or has ended itself', () => {
  const store = open();
  const repository = { forge: 'github', id: 1, accountId: 7 };
  store.repositories.save(repository);
  const none = { threadId: null, replyThreadId: null, pull: null, branch: null, requester: null };
  const plan = { request: { sides: [{ commit: 'a' }] } };
  const run = store.runs.add({
    repository,
    ...none,
    origin: 'push',
    isBackground: true,
    writtenAt: 0,
    createdAt: 0,
    plan,
  });
  const jobId = store.jobs.add(run.id, null, []).id;
  // Each has a life of four hours, and the day is from hour 10 to hour 34.
  const lives = { before: [2, 5], across: [8, 11], short: [20, 20.5], unremoved: [25], live: [32] };
  for (const [name, [from, to]] of Object.entries(lives)) {
    store.machines.add({
      name,
      jobId,
      target: { provider: name },
      createdAt: from * HOUR,
      deadline: (from + 4) * HOUR,
    });
    if (to) store.machines.markRemoved(name, to * HOUR);
  }
  const hours = store.machines.hoursBetween(10 * HOUR, 34 * HOUR).map(({ provider, hours }) => [provider, hours]);
  expect(Object.fromEntries(hours)).toEqual({ across: 1, short: 0.5, unremoved: 4, live: 2 });

  store.machines.forgetBefore(40 * HOUR);
  expect(Object.keys(lives).filter((name) => store.machines.find(name))).toEqual(['unremoved', 'live']);
});

test('another database, or the same at another address, is another installation', () => {
  const [one, other] = [open(), open()];
  const of = (store, url) => new Providers(SERVER_DEFAULTS, store, { root: () => url }).installation;
  expect(of(one, 'https://a.example')).toBe(of(one, 'https://a.example'));
  expect(
    new Set([of(one, 'https://a.example'), of(one, 'https://b.example'), of(other, 'https://a.example')]).size,
  ).toBe(3);
});
