import { expect, test } from 'vitest';
import { startConversation } from '../support/conversation.js';
import { command, QUICK, QUICK_RESULT } from '../support/sample-library.js';

const as = 'maintainer';
const TITLE = 'Benchmarks for #1 (maintainer)';

/** The tracking repository has another owner, and so another installation. There, only `stranger` can write. */
async function withTracker({ tracker: options = {}, ...rest } = {}) {
  const trackingRepository = { owner: 'tools', name: 'benchmarks' };
  const talk = await startConversation({ workers: [], server: { trackingRepository }, ...rest });
  talk.github.addOrganization('tools');
  const tracker = await talk.createRepository('tools/benchmarks', { permissions: { stranger: 'admin' }, ...options });
  const { pull } = await talk.openPull();
  return { talk, tracker, pull };
}

test('the bot opens an issue, echoes the command, links to it and replies there', async () => {
  const { talk, tracker, pull } = await withTracker({ workers: [{}] });
  const comment = await pull.comment({ as, body: command('-precise', QUICK) });
  const issue = await talk.expectIssue(tracker, TITLE);
  for (const part of [comment.url, 'acme/widgets#1', '@perfbot -precise', QUICK]) expect(issue.body).toContain(part);
  await talk.expectComment(pull, issue.url);
  await talk.expectQuickRun(issue, pull.headSha);

  await pull.comment({ as, body: '@perfbot rerun --filter again' });
  await talk.expectComment(pull, issue.url);
  await talk.expectComment(issue, '--filter again');
  await talk.expectQuickRun(issue);
});

test("a command in the issue means that pull request, under its repository's permissions", async () => {
  const { talk, tracker, pull } = await withTracker();
  await pull.comment({ as, body: command() });
  const issue = await talk.expectIssue(tracker, TITLE);
  await talk.expectComment(pull, issue.url);
  await talk.expectStatus(issue);

  await issue.comment({ as: 'stranger', body: '@perfbot rerun' });
  await talk.expectComment(issue, "you can't give me commands");
  await issue.comment({ as: 'colleague', body: '@perfbot rerun' });
  await talk.expectStatus(issue, `acme/widgets/commit/${pull.headSha}`);
  await pull.comment({ as, body: '@perfbot cancel' });
  await talk.expectComment(pull, 'Cancelled 2 jobs');

  await pull.comment({ as: 'colleague', body: command() });
  const second = await talk.expectIssue(tracker, 'Benchmarks for #1 (colleague)');
  await talk.expectComment(pull, second.url);
  await talk.expectStatus(second);
  await tracker.openIssue({ as: 'stranger', title: TITLE, body: command() });
});

test('an issue is opened once, though the answer was lost', async () => {
  const { talk, tracker, pull } = await withTracker();
  talk.github.failNext({ method: 'POST', path: '/repos/tools/benchmarks/issues', status: 502, when: 'after' });
  await pull.comment({ as, body: command() });
  const issue = await talk.expectIssue(tracker, TITLE);
  await talk.expectComment(pull, issue.url);
  await talk.expectStatus(issue);
});

test('where issues are off, the replies come to the pull request', async () => {
  const { talk, pull } = await withTracker({ tracker: { hasIssues: false }, workers: [{}] });
  await pull.comment({ as, body: command('', QUICK) });
  await talk.expectComment(pull, "can't write in the tracking issue", '410');
  await talk.expectQuickRun(pull);
});

test('a result whose issue has been locked comes to the pull request', async () => {
  const { talk, tracker, pull } = await withTracker();
  await pull.comment({ as, body: command('', QUICK) });
  const issue = await talk.expectIssue(tracker, TITLE);
  await talk.expectComment(pull, issue.url);
  await talk.expectStatus(issue);
  await issue.lock({ as: 'stranger' });
  await talk.startWorker();
  await talk.expectComment(pull, "can't write in the tracking issue");
  await talk.expectComment(pull, QUICK_RESULT);
});

test.each([
  ['a private repository is never tracked in public', { isPrivate: true }],
  ['without the App on the tracking repository, the replies stay in place', { tracker: { installed: false } }],
])('%s', async (_name, options) => {
  const { talk, pull } = await withTracker(options);
  await pull.comment({ as, body: command() });
  await talk.expectStatus(pull);
});
