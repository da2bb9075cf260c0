import { FORGES } from '@perfbot/forge';
import { startPlayground } from '@perfbot/playground';
import { expect, onTestFinished, test, vi } from 'vitest';
import { appSettings } from '../support/app-settings.mjs';
import { startConversation } from '../support/conversation.js';
import { watchHistory } from '../support/history.js';
import { GROWN, withSuites } from '../support/size-suites.js';

const as = 'maintainer';

/** Playgrounds count ids from the clock, so two that start at one time number their things alike. */
async function atOneTime(start) {
  const clock = vi.spyOn(Date, 'now').mockReturnValue(1_700_000_000_000);
  return start().finally(() => clock.mockRestore());
}

test('the same name and number on two forges is two repositories, each with its own people and readers', async () => {
  FORGES.push({
    ...FORGES[0],
    key: 'other',
    number: 9,
    name: 'Other',
    webhookPath: '/webhook/other',
    callbackPath: '/other',
  });
  onTestFinished(() => void FORGES.pop());
  const talk = await startConversation({ server: null });
  const twins = [];
  for (const installed of [false, true]) {
    const host = await atOneTime(() => startPlayground({ dataDir: talk.dir }));
    onTestFinished(host.close);
    host.addOrganization('acme');
    for (const login of [as, 'guest']) host.addUser(login);
    const options = { files: withSuites({ size: {} }), permissions: { [as]: 'admin', guest: 'read' }, private: true };
    const repository = await host.createRepository('acme/widgets', { ...options, installed, hasWebhook: !installed });
    await repository.commit({ as, branch: 'change', files: GROWN });
    twins.push({ host, repository, pull: await repository.openPull({ as, head: 'change' }) });
  }
  const [first, second] = twins;
  // Octokit would mix up the tokens of two Apps whose installations have one number.
  const [token, fetchToken] = [as, 'guest'].map((login) => first.host.createToken(login));
  const withToken = { token, fetchToken, repositories: [{ owner: 'acme', name: 'widgets' }] };
  await talk.startServer({
    forges: [
      { ...appSettings(first.host), ...withToken, allow: ['guest'] },
      { ...appSettings(second.host), forge: 'other' },
    ],
  });
  await talk.startWorker();
  first.host.setWebhookUrl(talk.server.webhookUrl);
  second.host.setWebhookUrl(`${talk.server.url}/webhook/other`);

  // An installation and its webhooks have used up more ids on the second.
  const [behind, ahead] = await Promise.all(twins.map(({ pull }) => pull.comment({ as, body: 'Hello' })));
  for (let id = behind.id; id < ahead.id; id++) first.host.addUser(`spare-${id}`);
  const comments = await Promise.all(twins.map(({ pull }) => pull.comment({ as, body: '@perfbot' })));
  expect([second.repository.id, comments[1].id]).toEqual([first.repository.id, comments[0].id]);
  const said = ({ host, pull }, text) =>
    host.waitFor(() => pull.comments().find(({ body }) => body.includes(text))?.body, { timeoutMs: 150_000 });
  const results = await Promise.all(twins.map((twin) => said(twin, '1 larger')));
  for (const [index, { repository }] of twins.entries()) expect(results[index]).toContain(repository.url);
  const stored = watchHistory(talk).store.repositories.all();
  expect(stored.map(({ forge, url }) => [forge, url])).toEqual([
    ['github', first.repository.url],
    ['other', second.repository.url],
  ]);

  for (const { pull } of twins) await pull.comment({ as: 'guest', body: '@perfbot status' });
  await Promise.all([said(first, 'The queue is empty'), said(second, "you can't give me commands")]);

  const headers = { authorization: `Bearer ${first.host.createToken(as)}` };
  const logs = await Promise.all(results.map((body) => fetch(/http[^)]*log\.txt/.exec(body)[0], { headers })));
  expect(logs.map(({ status }) => status)).toEqual([200, 401]);
  expect(await logs[1].text()).toContain('a valid Other token');
  await talk.expectSilence();
});
