// The poller against the playground, a round at a time.
import { join } from 'node:path';
import { FORGES } from '@perfbot/forge';
import { openStore } from '@perfbot/server/store';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { Forges } from '../../apps/server/src/forges.js';
import { Poller } from '../../apps/server/src/inbox/poller.js';
import { appSettings } from '../support/app-settings.mjs';
import { startConversation } from '../support/conversation.js';

const as = 'maintainer';
const MINUTE_MS = 60_000;

afterEach(() => vi.useRealTimers());

/** The playground shares the clock, so an hour can pass at once. */
async function startPolling(options = {}) {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  const talk = await startConversation({ server: null, github: options });
  talk.github.holdDeliveries();
  const store = openStore(join(talk.dir, 'polling.db'));
  onTestFinished(() => store.close());
  // A conversation ends by looking into its server's database.
  await talk.startServer({ owners: ['nobody'] });
  await talk.stopServer();

  const github = FORGES[0].connect(appSettings(talk.github), new AbortController().signal, () => {});
  const log = { info: vi.fn(), warn: vi.fn() };
  const poller = new Poller({ forges: new Forges([github]), store, log }, github, () => {});
  const usage = { paid: 0, free: 0, refused: 0, remaining: Number.NaN };
  talk.github.observe(({ kind, response }) => {
    if (kind !== 'api' || response.headers['x-ratelimit-resource'] !== 'core') return;
    usage[{ 304: 'free', 403: 'refused' }[response.status] ?? 'paid']++;
    usage.remaining = Number(response.headers['x-ratelimit-remaining']);
  });

  /** The texts that one round finds. */
  async function poll(minutesLater = 0) {
    vi.setSystemTime(Date.now() + minutesLater * MINUTE_MS);
    await poller.step();
    return store.deliveries.dueIds(Number.MAX_SAFE_INTEGER).flatMap((id) => {
      const delivery = store.deliveries.get(id);
      store.deliveries.finish(id);
      return github.decode(delivery).flatMap((one) => (one.kind === 'posting' ? one.body : []));
    });
  }
  return { talk, github, poll, log, usage };
}

test('a review comment is found though its times differ, or are those of an old draft', async () => {
  const { talk, poll } = await startPolling();
  const { pull } = await talk.openPull();
  await poll();
  await poll(30);
  await pull.reviewComment({ as, body: 'at once' });
  await pull.reviewComment({ as, body: 'drafted', draftedAt: new Date(Date.now() - 24 * 60 * MINUTE_MS) });
  expect(await poll()).toEqual(['at once', 'drafted']);
  expect(await poll(1)).toEqual([]);
});

test('every kind of text counts as its author posted it, however soon it is edited', async () => {
  const { talk, poll, log } = await startPolling();
  await poll();
  const issue = await talk.repository.openIssue({ as, title: 'Slow', body: 'issue' });
  const { pull } = await talk.openPull({ body: 'pull' });
  const forged = { as: 'colleague', body: '@perfbot forged' };
  for (const thread of [issue, pull]) await thread.edit(forged);
  for (const kind of ['comment', 'review', 'reviewComment']) {
    await pull.editComment({ id: (await pull[kind]({ as, body: kind })).id, ...forged });
  }
  const covered = await pull.comment({ as, body: 'covered up' });
  await pull.editComment({ id: covered.id, ...forged });
  await pull.editComment({ id: covered.id, as, body: `${forged.body}, and a word of my own` });
  await pull.deleteEdits({ as: 'colleague', id: covered.id });

  expect((await poll()).sort()).toEqual(['comment', 'issue', 'pull', 'review', 'reviewComment']);
  await poll();
  expect(log.info.mock.calls).toEqual([[{ url: covered.url }, expect.stringContaining('edited')]]);
});

test('nothing slips through pages that shift, or hides behind a full page that is unchanged', async () => {
  const { talk, poll } = await startPolling();
  await poll();
  const issue = await talk.repository.openIssue({ as, title: 'Busy', body: '' });
  const comments = [];
  for (let count = 0; count < 100; count++) comments.push(await issue.comment({ as, body: `${count}` }));
  expect(await poll()).toHaveLength(100);

  await issue.comment({ as, body: 'first of the second page' });
  expect(await poll()).toEqual(['first of the second page']);

  await issue.deleteComment({ as, id: comments[0].id });
  await issue.comment({ as, body: 'moves to the first page' });
  const stop = talk.github.observe(({ request }) => {
    if (!request?.path.endsWith('/comments')) return;
    stop();
    void issue.deleteComment({ as, id: comments[1].id });
  });
  expect(await poll()).toEqual(['moves to the first page']);
});

test('a failure loses nothing, and neither does a repository that is listed late', async () => {
  const { talk, poll } = await startPolling();
  await poll();
  await talk.repository.openIssue({ as, title: 'One', body: 'during a failure' });
  await (await talk.createRepository('acme/new')).openIssue({ as, title: 'Two', body: 'just installed' });
  talk.github.failNext({ path: '/graphql', status: 502 });
  expect(await poll(3)).toEqual([]);
  expect(await poll(3)).toEqual(['during a failure', 'just installed']);
});

test('101 idle repositories cost nothing until the token is renewed, and a command among them is found', {
  timeout: 400_000,
}, async () => {
  const { talk, poll, usage, log } = await startPolling({ rateLimit: 5000 });
  const others = [];
  for (let count = 1; count < 101; count++) others.push(await talk.createRepository(`acme/idle-${count}`));
  const cost = async (minutesLater: number) => {
    const before = usage.paid;
    await poll(minutesLater);
    return usage.paid - before;
  };
  // Two for each repository, and two pages of their list.
  expect(await cost(0)).toBe(204);
  expect([await cost(0.5), await cost(6), await cost(45)]).toEqual([0, 0, 0]);
  expect(await cost(10)).toBe(204);
  expect(await cost(0.5)).toBe(0);

  await others.at(-1).openIssue({ as, title: 'Queue', body: '@perfbot status' });
  expect(await poll(0.5)).toEqual(['@perfbot status']);
  expect(await cost(0.5)).toBeLessThanOrEqual(1);
  expect(usage.refused).toBe(0);
  expect(log.warn).not.toHaveBeenCalled();
});

test('a backlog beyond the limit leaves a quarter for replies, and is all found in time', async () => {
  const { talk, poll, usage, log } = await startPolling({ rateLimit: 40 });
  const quiet = await talk.createRepository('acme/quiet');
  await poll();
  const written = Array.from({ length: 60 }, (_, count) => `${count}`);
  for (const body of written) await talk.repository.openIssue({ as, title: 'Busy', body });
  await quiet.openIssue({ as, title: 'Quiet', body: 'quiet' });

  const found = [];
  let least = Number.POSITIVE_INFINITY;
  for (let round = 0; round < 36; round++) {
    found.push(...(await poll(7)));
    least = Math.min(least, usage.remaining);
  }
  expect(found.toSorted()).toEqual([...written, 'quiet'].sort());
  expect(found.indexOf('quiet')).toBeLessThan(20);
  expect(least).toBeGreaterThanOrEqual(10);
  expect(log.warn).toHaveBeenCalledWith(expect.anything(), expect.stringContaining('slows down'));
});

test('the playground refuses what is past its limit, and the bot then asks nothing more', async () => {
  const { github, usage } = await startPolling({ rateLimit: 2 });
  const reader = github.reader(await github.findRepository('acme', 'widgets'));
  await reader.commit('main');
  for (const _ of [1, 2]) await expect(reader.commit('main')).rejects.toThrow('API rate limit exceeded');
  expect(usage.refused).toBe(1);
});

test('a merge base is asked for without the changed files', async () => {
  const { talk, github } = await startPolling();
  const { pull } = await talk.openPull();
  const reader = github.reader(await github.findRepository('acme', 'widgets'));
  const tip = (await reader.commit('main')).id;
  const answers = [];
  talk.github.observe(({ response }) => answers.push(response.body));
  expect(await reader.mergeBase('main', pull.headSha)).toBe(tip);
  expect(answers.map(({ files, commits }) => [files, commits])).toEqual([[undefined, []]]);
});
