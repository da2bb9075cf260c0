import { expect, test } from 'vitest';
import { BOT, startConversation } from '../support/conversation.js';
import { command } from '../support/sample-library.js';

const EYES = [{ user: BOT, content: 'eyes' }];

test('a command works in every kind of text', async () => {
  const talk = await startConversation({ workers: [] });
  const text = { as: 'maintainer', body: command() };
  const { pull } = await talk.openPull({ body: command() });
  await talk.expectStatus(pull, pull.headSha);
  await expect.poll(() => pull.reactions(), { timeout: 20_000 }).toEqual(EYES);

  for (const write of [pull.comment, pull.reviewComment]) {
    const comment = await write.call(pull, text);
    await talk.expectStatus(pull, pull.headSha, comment.url);
    await expect.poll(() => pull.reactions(comment.id), { timeout: 20_000 }).toEqual(EYES);
  }
  const review = await pull.review({ ...text, state: 'approved' });
  await talk.expectStatus(pull, pull.headSha, review.url);

  const issue = await talk.repository.openIssue({ as: 'maintainer', title: 'Slow?', body: command('-pr 1') });
  await talk.expectStatus(issue, pull.headSha);
  await expect.poll(() => issue.reactions(), { timeout: 20_000 }).toEqual(EYES);
  await issue.comment(text);
  await talk.expectStatus(issue, /`main` .* alone/);
});

test('edits, quotes, mentions in passing and bots start nothing', async () => {
  const talk = await startConversation({ workers: [] });
  talk.github.addUser('helper[bot]', { type: 'Bot' });
  talk.repository.setPermission('helper[bot]', 'write');
  const { pull } = await talk.openPull();
  const { id } = await pull.comment({ as: 'maintainer', body: 'Should we ask @perfbot about it?\n\n> @perfbot -x64' });
  await pull.editComment({ as: 'maintainer', id, body: command() });
  await pull.edit({ as: 'maintainer', body: command() });
  await pull.comment({ as: 'helper[bot]', body: command() });
  await talk.expectSilence();
  expect(pull.reactions(id)).toEqual([]);
});

test('a loop with a bot that has an ordinary account dies out', async () => {
  const talk = await startConversation({ workers: [] });
  const { pull } = await talk.openPull();
  for (let round = 0; round < 20; round++) {
    await pull.comment({ as: 'colleague', body: '@perfbot thanks' });
    await talk.expectComment(pull, '`thanks`');
  }
  await pull.comment({ as: 'colleague', body: '@perfbot thanks' });
  await talk.expectComment(pull, 'In case you are a bot');
  const last = await pull.comment({ as: 'colleague', body: '@perfbot thanks' });
  await talk.expectSilence();
  await expect.poll(() => pull.reactions(last.id), { timeout: 20_000 }).toEqual([{ user: BOT, content: 'confused' }]);

  await pull.comment({ as: 'colleague', body: command() });
  await talk.expectStatus(pull);
  await pull.comment({ as: 'colleague', body: '@perfbot status' });
  await talk.expectComment(pull, '1 queued');
});

test('a mistake gets one reply that names the word and the fix, and runs nothing', async () => {
  const talk = await startConversation({ workers: [] });
  const { pull } = await talk.openPull();
  const exchanges = [
    [command('-interl'), /`-interl`.*`-intel`/],
    [command('-pr https://github.com/other/place/pull/1'), '`other/place` is another repository'],
    [command('', `//${'x'.repeat(50_000)}`), 'the limit is 50,000'],
    ['@perfbot', /nothing to run[\s\S]*bench\('parse'[\s\S]*suites:/],
    ['@perfbot --filter *Parse*', 'nothing to run'],
    [command('-param N=1'), 'Name the suite with `-suite`'],
    [command('bisect'), '`bisect` needs a range'],
    [command('bisect -commits main...main'), 'nothing to bisect'],
  ];
  for (const [body, reply] of exchanges) {
    const comment = await pull.comment({ as: 'maintainer', body });
    await talk.expectComment(pull, reply, 'cc @maintainer');
    await expect
      .poll(() => pull.reactions(comment.id), { timeout: 20_000 })
      .toEqual([{ user: BOT, content: 'confused' }]);
  }
});

test('a profile is taken on request, and a second command is said to be passed over', async () => {
  const talk = await startConversation();
  const body = `${command('-profiler')}\n\n@perfbot status`;
  const issue = await talk.repository.openIssue({ as: 'maintainer', title: 'Where does the time go?', body });
  await talk.expectStatus(issue, '1 more command went unread');
  await talk.expectComment(issue, '#### Profile of `work`', 'cpu-time');
});

test('the name is a setting, which the manual follows', async () => {
  const talk = await startConversation({ workers: [], server: { name: 'speedy' } });
  const { pull } = await talk.openPull();
  await pull.comment({ as: 'maintainer', body: '@perfbot help' });
  await pull.comment({ as: 'maintainer', body: '@Speedy help' });
  const { body } = await talk.expectComment(pull, '@speedy');

  const manual = await fetch(/\[Manual\]\((.+?)\)/.exec(body)[1]);
  expect(manual.headers.get('content-type')).toBe('text/html; charset=utf-8');
  expect(await manual.text()).toMatch(/<h2 id="targets">[\s\S]*<code>@speedy -intel -arm<\/code>/);
});
