import { describe, expect, test } from 'vitest';
import { BOT, nextSecond, startConversation } from '../support/conversation.js';
import { command, WORK, workModule } from '../support/sample-library.js';

const REFUSED = "you can't give me commands here";

test('a refusal is said once a thread, whatever is asked and whoever asks', async () => {
  const talk = await startConversation({ workers: [] });
  talk.repository.setPermission('contributor', 'triage');
  const { pull } = await talk.openPull();
  await pull.comment({ as: 'maintainer', body: command() });
  const status = await talk.expectStatus(pull);

  await pull.comment({ as: 'stranger', body: command('-interl') });
  await talk.expectComment(pull, REFUSED);
  const again = await pull.comment({ as: 'stranger', body: '@perfbot cancel' });
  const other = await pull.comment({ as: 'contributor', body: '@perfbot rerun' });
  await talk.expectSilence();
  expect(pull.reactions(again.id)).toEqual([]);
  expect(pull.reactions(other.id)).toEqual([{ user: BOT, content: 'confused' }]);
  expect(status.current().body).not.toContain('Cancelled');

  const issue = await talk.repository.openIssue({ as: 'stranger', title: 'Please', body: command('-pr 1') });
  await talk.expectComment(issue, REFUSED);
});

test.each([
  ['a user who is allowed', { allow: ['Stranger'] }, 'stranger', true],
  ['a member of an allowed team', { allow: ['acme/friends'] }, 'stranger', true],
  ['someone only invited to an allowed team', { allow: ['acme/friends'] }, 'contributor', false],
  ["a member of another organisation's team of that name", { allow: ['other/friends'] }, 'stranger', false],
  ['a writer who is denied', { deny: ['colleague'] }, 'colleague', false],
  ['a writer in a denied team', { deny: ['acme/friends'] }, 'colleague', false],
  ['a writer outside a denied team', { deny: ['acme/friends'] }, 'maintainer', true],
  ['someone both allowed and denied', { allow: ['stranger'], deny: ['acme/friends'] }, 'stranger', false],
])('%s', async (_who, server, as, may) => {
  const talk = await startConversation({ workers: [], server });
  talk.github.addTeam('acme', 'friends', ['stranger', 'colleague'], { pending: ['contributor'] });
  const issue = await talk.repository.openIssue({ as, title: 'Busy?', body: '@perfbot status' });
  await talk.expectComment(issue, may ? 'The queue is empty' : REFUSED);
});

test('a denied team that is misspelt lets nobody in', async () => {
  const talk = await startConversation({ workers: [], server: { deny: ['acme/freinds'] } });
  const issue = await talk.repository.openIssue({ as: 'maintainer', title: 'How fast?', body: command() });
  await talk.expectComment(issue, "names a team that I can't find");
});

describe("a pull request from someone who can't write", () => {
  async function outsidePull() {
    const talk = await startConversation({ workers: [] });
    const fork = await talk.repository.fork({ as: 'contributor' });
    const { pull, branch } = await talk.openPull({ as: 'contributor', fork });
    await nextSecond();
    const push = (rounds) =>
      fork.commit({
        as: 'contributor',
        branch,
        files: { 'index.js': workModule(rounds) },
        date: new Date('2001-01-01'),
      });
    return { talk, fork, pull, branch, push };
  }

  test('runs when its head was there before the comment, however late that is delivered', async () => {
    const { talk, pull } = await outsidePull();
    talk.github.holdDeliveries();
    await pull.comment({ as: 'maintainer', body: command() });
    await nextSecond();
    await pull.comment({ as: 'contributor', body: 'Thanks!' });
    await talk.github.releaseDeliveries();
    await talk.expectStatus(pull, pull.headSha);
  });

  test.each(['oldest-first', 'newest-first'] as const)(
    'is refused after a backdated push, with webhooks %s, and the command shown works',
    async (order) => {
      const { talk, pull, push } = await outsidePull();
      talk.github.holdDeliveries();
      await pull.comment({ as: 'maintainer', body: command('-precise') });
      const pushed = await push(9);
      await talk.github.releaseDeliveries({ order });
      const { body } = await talk.expectComment(pull, 'Nothing was run', `@perfbot -at ${pushed} -precise`);

      await push(10);
      const shown = /^> ````\n([\s\S]*)\n> ````$/m.exec(body)[1].replace(/^> ?/gm, '');
      expect(shown).toContain(WORK);
      await pull.comment({ as: 'maintainer', body: shown });
      await talk.expectStatus(pull, pushed);
    },
  );

  test('is refused when an older head is pushed back after the comment', async () => {
    const { talk, fork, pull, branch, push } = await outsidePull();
    const first = pull.headSha;
    talk.github.holdDeliveries();
    await push(9);
    await nextSecond();
    await pull.comment({ as: 'maintainer', body: command() });
    await fork.push({ as: 'contributor', branch, to: first, force: true });
    await talk.github.releaseDeliveries();
    await talk.expectComment(pull, `-at ${first}`);
  });

  test('is refused when the fork is deleted after the push', async () => {
    const { talk, fork, pull, push } = await outsidePull();
    talk.github.holdDeliveries();
    await pull.comment({ as: 'maintainer', body: command() });
    const pushed = await push(9);
    await fork.delete();
    await talk.github.releaseDeliveries();
    await talk.expectComment(pull, `-at ${pushed}`);
  });

  test('is held to the same rule by rerun, and by -pr from elsewhere', async () => {
    const { talk, pull, push } = await outsidePull();
    await pull.comment({ as: 'maintainer', body: command() });
    await talk.expectStatus(pull);

    talk.github.holdDeliveries();
    await pull.comment({ as: 'maintainer', body: '@perfbot rerun' });
    const issue = await talk.repository.openIssue({ as: 'maintainer', title: 'Try it', body: command('-pr 1') });
    const pushed = await push(9);
    await talk.github.releaseDeliveries();
    await talk.expectComment(pull, `@perfbot rerun -at ${pushed}`);
    await talk.expectComment(issue, `@perfbot -pr 1 -at ${pushed}`);

    await nextSecond();
    await pull.comment({ as: 'maintainer', body: '@perfbot rerun' });
    await talk.expectStatus(pull, pushed);
  });
});

test("a writer's own pull request runs at its newest head", async () => {
  const talk = await startConversation({ workers: [] });
  const { pull, branch } = await talk.openPull({ as: 'colleague' });
  talk.github.holdDeliveries();
  await pull.comment({ as: 'maintainer', body: command() });
  const pushed = await talk.repository.commit({ as: 'colleague', branch, files: { 'index.js': workModule(9) } });
  await talk.github.releaseDeliveries();
  await talk.expectStatus(pull, pushed);
});
