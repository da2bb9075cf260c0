import { expect, test } from 'vitest';
import { startConversation } from '../support/conversation.js';
import { command } from '../support/sample-library.js';

const as = 'maintainer';
const COMMENTS = { method: 'POST', path: /\/comments$/ };

async function quietPull() {
  const talk = await startConversation({ workers: [] });
  return { talk, ...(await talk.openPull()) };
}

test.each(['before', 'after'] as const)('a 502 %s a comment is made leaves exactly one, in its order', async (when) => {
  const { talk, pull } = await quietPull();
  talk.github.failNext({ ...COMMENTS, status: 502, when });
  await pull.comment({ as, body: command() });
  await pull.comment({ as, body: '@perfbot status' });
  await talk.expectStatus(pull);
  await talk.expectComment(pull, '1 queued');
});

test.each([403, 429])('after a %i with retry-after, nothing is asked until it has passed', async (status) => {
  const { talk, pull } = await quietPull();
  const times = [];
  talk.github.observe((seen) => {
    if (seen.kind === 'api' && (seen.injected || times.length > 0)) times.push(Date.now());
  });
  talk.github.failNext({ ...COMMENTS, status, headers: { 'retry-after': '2' }, message: 'Secondary rate limit' });
  await pull.comment({ as, body: '@perfbot status' });
  await talk.github.waitFor(() => times.length > 0);
  await talk.expectComment(pull, 'The queue is empty');
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(1990);
});

test('an expired token is replaced', async () => {
  const { talk, pull } = await quietPull();
  await pull.comment({ as, body: '@perfbot status' });
  await talk.expectComment(pull, 'The queue is empty');
  talk.github.expireTokens();
  await pull.comment({ as, body: command() });
  await talk.expectStatus(pull);
});

test('a command that GitHub keeps failing holds up no other, and outlives a restart', async () => {
  const { talk, pull } = await quietPull();
  let failures = 0;
  talk.github.observe((seen) => {
    if (seen.injected) failures += 1;
  });
  talk.github.failNext({ path: '/repos/acme/widgets/pulls/1', status: 500, times: 3 });
  await pull.comment({ as, body: command() });
  await talk.github.waitFor(() => failures > 0);
  await pull.comment({ as, body: '@perfbot status' });
  await talk.expectComment(pull, 'The queue is empty');

  await talk.stopServer();
  await talk.startServer();
  await talk.expectStatus(pull, pull.headSha);
});

test("when GitHub won't say who may, nothing runs and the reason is given", async () => {
  const { talk, pull } = await quietPull();
  const headers = { 'x-accepted-github-permissions': 'metadata=read' };
  talk.github.failNext({ path: /\/permission$/, status: 403, headers, message: 'Not accessible', times: 3 });
  await pull.comment({ as, body: command() });
  await talk.expectComment(pull, "couldn't deal with this command", 'Not accessible', 'metadata=read');
});

test("a thread that is gone holds up no other's replies", async () => {
  const { talk, pull } = await quietPull();
  talk.github.failNext({ method: 'POST', path: '/repos/acme/widgets/issues/1/comments', status: 410, times: 9 });
  await pull.comment({ as, body: '@perfbot status' });
  const issue = await talk.repository.openIssue({ as, title: 'Busy?', body: '@perfbot status' });
  await talk.expectComment(issue, 'The queue is empty');
});

test('in a burst, reactions and status comments leave the write limit to the results', async () => {
  const server = { writesPerHour: 100, writesPerMinute: 400, jobsPerUser: 100, lostSeconds: 1, awaySeconds: 5 };
  const talk = await startConversation({ workers: [], server });
  const issues = [];
  talk.github.holdDeliveries();
  for (let count = 0; count < 60; count++) {
    issues.push(await talk.repository.openIssue({ as, title: 'Fast?', body: command() }));
  }
  await talk.github.releaseDeliveries();
  const hasEnded = (issue) => issue.comments().some(({ body }) => body.startsWith('❌'));
  await expect.poll(() => issues.filter(hasEnded).length, { timeout: 60_000 }).toBe(60);

  // With a new allowance, the rest follows.
  await talk.stopServer();
  await talk.startServer({ writesPerHour: 1000, writesPerMinute: 10_000 });
  for (const issue of issues) for (const _ of ['status', 'failure']) await talk.expectComment(issue);
  await expect
    .poll(() => issues.filter((issue) => issue.reactions().length === 1).length, { timeout: 30_000 })
    .toBe(60);
});
