import { createHmac, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { nextSecond, startConversation } from '../support/conversation.js';
import { command } from '../support/sample-library.js';

/** A conversation whose one command, `status`, GitHub has not delivered, so that the test can. */
async function withHeldCommand(server = {}) {
  const talk = await startConversation({ workers: [], server });
  const { pull } = await talk.openPull();
  let payload: object;
  talk.github.holdDeliveries();
  talk.github.observe((seen) => {
    if (seen.kind === 'webhook') payload ??= seen.payload;
  });
  talk.github.setWebhookUrl(`${talk.server.url}/nowhere`);
  await pull.comment({ as: 'maintainer', body: '@perfbot status\n\nNaïve ☃ 𝒳' });
  await talk.github.releaseDeliveries();

  const deliver = async (body, { secret = talk.github.app.webhookSecret, ...headers } = {}) => {
    const response = await fetch(talk.server.webhookUrl, {
      method: 'POST',
      body,
      headers: {
        'content-type': 'application/json',
        'x-github-event': 'issue_comment',
        'x-github-delivery': randomUUID(),
        'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
        ...headers,
      },
    });
    return response.status;
  };
  return { talk, pull, payload, deliver };
}

test('a comment is answered once, under however many delivery ids it comes', async () => {
  const { talk, pull, payload, deliver } = await withHeldCommand();
  const body = JSON.stringify(payload, null, 3);
  expect(await Promise.all([deliver(body), deliver(body), deliver(body)])).toEqual([202, 202, 202]);
  await talk.expectComment(pull, 'The queue is empty');
});

test('a payload may come as a form, be large, and be signed with the old secret', async () => {
  const { talk, pull, payload, deliver } = await withHeldCommand({ webhookSecrets: ['new', 'old'] });
  const form = new URLSearchParams({ payload: JSON.stringify({ ...payload, padding: 'x'.repeat(3e6) }) }).toString();
  expect(await deliver(form, { secret: 'old', 'content-type': 'application/x-www-form-urlencoded' })).toBe(202);
  await talk.expectComment(pull, 'The queue is empty');
});

test('what is unsigned or malformed is turned away, and holds up nothing', async () => {
  const { talk, pull, payload, deliver } = await withHeldCommand();
  const body = JSON.stringify(payload);
  expect(await deliver(body, { secret: 'a guess' })).toBe(401);
  expect(await deliver(body, { 'x-hub-signature-256': '' })).toBe(401);
  expect(await deliver('')).toBe(401);
  expect(await deliver(body.slice(0, -1))).toBe(400);
  expect(await deliver(body, { 'x-github-delivery': '' })).toBe(400);
  expect(await deliver('{"action":"created"}')).toBe(202);
  expect(await deliver('{"zen":"Keep it simple."}', { 'x-github-event': 'ping' })).toBe(202);
  await talk.expectSilence();

  expect(await deliver(body)).toBe(202);
  await talk.expectComment(pull, 'The queue is empty');
});

test('a command that came while the server was down is asked for again, even if an earlier one is past saving', async () => {
  const talk = await startConversation({ workers: [] });
  const { pull } = await talk.openPull();
  await talk.stopServer();
  await pull.comment({ as: 'maintainer', body: '@perfbot help' });
  talk.github.failNext({ path: /\/attempts$/, status: 422, message: 'Too old to deliver again' });
  await pull.comment({ as: 'maintainer', body: command() });
  expect(talk.github.deliveries().at(-1).statusCode).toBe(0);

  await talk.startServer();
  await talk.expectStatus(pull, pull.headSha);
});

test("a command that couldn't be stored is asked for again, without waiting for the next round", async () => {
  const talk = await startConversation({ workers: [] });
  const { pull } = await talk.openPull();
  const database = new DatabaseSync(join(talk.dir, 'server/perfbot.db'), { timeout: 5000 });
  database.exec("CREATE TRIGGER full BEFORE INSERT ON deliveries BEGIN SELECT RAISE(FAIL, 'disk is full'); END");
  await pull.comment({ as: 'maintainer', body: '@perfbot status' });
  expect(talk.github.deliveries().at(-1).statusCode).toBe(503);
  database.exec('DROP TRIGGER full');
  database.close();
  await talk.expectComment(pull, 'The queue is empty');
});

test('a run that arrives after its own cancellation does not start', async () => {
  const talk = await startConversation({ workers: [] });
  const { pull } = await talk.openPull();
  talk.github.holdDeliveries();
  await pull.comment({ as: 'maintainer', body: command() });
  await nextSecond();
  await pull.comment({ as: 'colleague', body: '@perfbot cancel' });
  await talk.github.releaseDeliveries({ order: 'newest-first' });
  await talk.expectComment(pull, 'nothing to cancel');
  await talk.expectComment(pull, '`colleague` has cancelled it');
});

test("an owner who isn't listed is not served", async () => {
  const talk = await startConversation({ workers: [], server: { owners: ['ACME'] } });
  const foreign = await talk.createRepository('stranger/things', { permissions: {} });
  await foreign.openIssue({ as: 'stranger', title: 'Faster?', body: command() });
  const issue = await talk.repository.openIssue({ as: 'maintainer', title: 'Busy?', body: '@perfbot status' });
  await talk.expectComment(issue, 'The queue is empty');
  expect(foreign.threads()[0].reactions()).toEqual([]);
});
