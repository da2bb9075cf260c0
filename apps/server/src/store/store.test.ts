import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { removeFolder } from '../../../../test/support/system.js';
import { openStore } from './index.js';

const repository = { id: 1, forge: 'github', accountId: 7, owner: 'acme', name: 'widgets' };

function newPath() {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-store-'));
  onTestFinished(() => removeFolder(dir));
  return join(dir, 'perfbot.db');
}

function open(path = newPath()) {
  const store = openStore(path);
  onTestFinished(store.close);
  return store;
}

function drain(store, now = 0, allowance = { withEdits: true }) {
  const message = store.messages.next(7, now, allowance);
  if (!message) return [];
  store.messages.finish(message.id, now);
  return [message.content.body ?? message.content.kind, ...drain(store, now, allowance)];
}

test('rows outlive a restart, and a delivery is known after its payload is gone', () => {
  const path = newPath();
  const first = open(path);
  first.deliveries.add('github', { guid: 'done', event: 'ping', payload: '{}' }, 1);
  first.deliveries.add('github', { guid: 'pending', event: 'ping', payload: '{"a":1}' }, 2);
  first.deliveries.finish(1);
  first.close();

  const { deliveries } = open(path);
  expect(deliveries.add('github', { guid: 'done', event: 'ping', payload: '{}' }, 3)).toBe(false);
  deliveries.forgetFinished(10);
  expect(deliveries.dueIds(10).map((id) => deliveries.get(id).payload)).toEqual(['{"a":1}']);
  expect(deliveries.has('done')).toBe(false);
});

test('a newer database, and a file that is none, are refused by name', () => {
  const path = newPath();
  new DatabaseSync(path).exec('PRAGMA user_version = 99');
  expect(() => openStore(path)).toThrow(/perfbot\.db: a newer perfbot wrote it \(version 99/);

  const other = newPath();
  writeFileSync(other, 'These are notes, and long enough to be mistaken for a header. '.repeat(9));
  expect(() => openStore(other)).toThrow(/perfbot\.db: .*not a database/);
});

test('a transaction that throws leaves nothing, not even of one inside it', () => {
  const store = open();
  const work = () => {
    store.messages.add(store.threads.ensure(repository, 1).id, { kind: 'comment', body: 'a' });
    throw new Error('refused');
  };
  expect(() => store.transaction(work)).toThrow('refused');
  expect(store.messages.accountsDue(0)).toEqual([]);
});

test("people's text comes back whole", () => {
  const store = open();
  const body = "a\0b \ud800 '; DROP TABLE messages; -- 𝒳";
  store.messages.add(store.threads.ensure(repository, 1).id, { kind: 'comment', body });
  expect(drain(store)).toEqual([body]);
});

test("a comment that waits holds up its own thread's later ones, and nothing else", () => {
  const store = open();
  const [one, two] = [1, 2].map((number) => store.threads.ensure(repository, number).id);
  store.messages.add(one, { kind: 'comment', body: 'stuck' });
  store.messages.postpone(store.messages.next(7, 0, { withEdits: true }), 100);
  store.messages.add(one, { kind: 'edit', runId: 1, commentId: 1, shown: '' });
  store.messages.add(one, { kind: 'comment', body: 'behind' });
  store.messages.add(two, { kind: 'comment', body: 'elsewhere' });
  store.messages.add(one, { kind: 'reaction', to: { kind: 'issue', id: 1 }, reaction: 'eyes' });

  expect(drain(store, 0)).toEqual(['elsewhere', 'reaction', 'edit']);
  expect(drain(store, 100)).toEqual(['stuck', 'behind']);
});

test('results go first, with what their thread has before them, and pass a status that has no allowance', () => {
  const filled = () => {
    const store = open();
    const [one, two, three] = [1, 2, 3].map((number) => store.threads.ensure(repository, number).id);
    store.messages.add(one, { kind: 'edit', runId: 1, commentId: 1, shown: '' });
    store.messages.add(one, { kind: 'reaction', to: { kind: 'issue', id: 1 }, reaction: 'eyes' });
    store.messages.add(two, { kind: 'comment', body: 'refusal' });
    store.messages.add(three, { kind: 'comment', body: 'echo' });
    store.messages.add(three, { kind: 'status', runId: 2 });
    store.messages.add(three, { kind: 'comment', body: 'result', isResult: true });
    store.messages.addCheck(repository.id, { kind: 'conclusion', jobId: 1 });
    return store;
  };
  expect(drain(filled())).toEqual(['echo', 'status', 'result', 'conclusion', 'refusal', 'reaction', 'edit']);
  const store = filled();
  const scarce = { withAcknowledgements: false, withEdits: false };
  expect(drain(store, 0, { ...scarce, withReplies: false })).toEqual(['echo', 'result', 'conclusion']);
  expect(drain(store, 0, scarce)).toEqual(['refusal']);
  expect(drain(store)).toEqual(['status', 'reaction', 'edit']);
});

test('a worker that is forgotten leaves its targets and its turns, under no name, until they are old', () => {
  const { workers } = open();
  for (const at of [20, 10]) {
    workers.register({ name: `w${at}`, session: 's', token: '', tagSets: [['big']], isEphemeral: true }, at);
    workers.noteTurn({ worker: `w${at}`, requester: 'maintainer', at });
    workers.forget(`w${at}`);
  }
  const left = () => [workers.seenSince(0), workers.formerTagSets(15), workers.turnsSince(0)];
  expect(left()).toEqual([[], [['big']], [{ worker: '', requester: 'maintainer', at: 20 }]]);
  workers.forgetBefore(21);
  expect(left()).toEqual([[], [], []]);
});

test('a tracking issue that was commented in before it was known to be open becomes one thread', () => {
  const store = open();
  const pull = store.threads.ensure(repository, 1);
  const tracking = store.threads.addTracking(repository, pull.id, 'maintainer');
  store.messages.add(store.threads.ensure(repository, 2).id, { kind: 'comment', body: 'early' });
  store.threads.markOpened(tracking.id, 2, 'https://github.example/acme/widgets/issues/2');

  expect(store.threads.trackedBy(repository.id, 2)).toEqual(pull);
  expect(store.messages.next(7, 0, { withEdits: true }).threadId).toBe(tracking.id);
});
