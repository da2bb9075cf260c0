// The other ways to reach GitHub and to hear from it: a person's token, and polling.
import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { nextSecond, startConversation } from '../support/conversation.js';
import { sized, watchHistory } from '../support/history.js';
import { command, QUICK, QUICK_RESULT } from '../support/sample-library.js';
import { GROWN, withSuites } from '../support/size-suites.js';

const as = 'maintainer';

async function withToken({ isPrivate = false, hasFetchToken = false } = {}) {
  const talk = await startConversation({ server: null });
  const { github } = talk;
  const files = withSuites({ size: {} });
  talk.repository = await talk.createRepository('acme/plain', {
    files,
    private: isPrivate,
    installed: false,
    hasWebhook: true,
  });
  talk.repository.setPermission('contributor', 'read');
  const [token, fetchToken] = [
    github.createToken('colleague'),
    hasFetchToken ? github.createToken('contributor') : null,
  ];
  const repositories = [{ owner: 'ACME', name: 'Plain' }];
  await talk.startServer({ token, fetchToken, repositories, signIn: null });
  await talk.startWorker();
  talk.bot = 'colleague';
  return talk;
}

test("a person's token and a repository's webhook serve the listed repository, and the bot doesn't answer itself", async () => {
  const talk = await withToken();
  const { pull } = await talk.openPull({ files: GROWN });
  await pull.comment({ as, body: '@perfbot' });
  await talk.expectStatus(pull);
  const result = await talk.expectComment(pull, '1 larger');
  expect(talk.repository.checkRuns()).toEqual([]);

  await pull.comment({ as, body: `@perfbot help\n\n${result.body.split('\n').at(-1)}` });
  const other = await talk.createRepository('acme/other', { installed: false, hasWebhook: true });
  await other.openIssue({ as, title: 'Help', body: '@perfbot help' });
  await talk.expectSilence();
});

test.each([
  [true, QUICK_RESULT],
  [false, 'PERFBOT_FETCH_TOKEN'],
])('workers never get the token that writes (a second token: %s)', async (hasFetchToken, text) => {
  const talk = await withToken({ isPrivate: true, hasFetchToken });
  const issue = await talk.repository.openIssue({ as, title: 'Fast?', body: command('', QUICK) });
  await talk.expectStatus(issue);
  await talk.expectComment(issue, text);
});

test('polling finds each kind of command once, also across a restart, and passes over an edited one', async () => {
  const talk = await startConversation({ workers: [], server: { pollSeconds: 0.2 } });
  talk.github.holdDeliveries();
  const { pull } = await talk.openPull({ body: '@perfbot status' });
  await talk.expectComment(pull, 'cc @maintainer');
  await pull.review({ as: 'colleague', body: '@perfbot help' });
  await talk.expectComment(pull, 'cc @colleague');
  await pull.reviewComment({ as, body: '@perfbot -interl', path: 'index.js', line: 1 });
  await talk.expectComment(pull, 'Did you mean');

  await talk.expectSilence();
  await talk.stopServer();
  const edited = await pull.comment({ as, body: 'Looks good' });
  await nextSecond();
  await pull.editComment({ as: 'colleague', id: edited.id, body: '@perfbot help' });
  await pull.comment({ as, body: '@perfbot cancel' });
  await talk.startServer();
  await talk.expectComment(pull, /nothing|no job/i);
  await talk.expectComment(await talk.repository.openIssue({ as, title: 'Queue', body: '@perfbot status' }));
});

test('polling starts the suites of pushes and pull requests, and late webhooks double nothing', async () => {
  const files = withSuites({ size: { on: { push: true, pull_request: true } } });
  const talk = await startConversation({ files, server: { pollSeconds: 0.2 } });
  const history = watchHistory(talk);
  talk.github.holdDeliveries();
  const pushed = await talk.repository.commit({ as, files: sized(10, 'notes.txt') });
  await vi.waitFor(() => expect(history.jobs().at(-1)).toMatchObject({ head: pushed, state: 'done' }), 60_000);
  const { pull } = await talk.openPull({ files: GROWN });
  await talk.expectComment(pull, '1 larger');

  const before = history.jobs().length;
  await talk.github.releaseDeliveries();
  await history.atRest();
  expect(history.jobs()).toHaveLength(before);
});

test('the server and a worker reach through a proxy the hosts that only it knows', async () => {
  const talk = await startConversation({ server: null });
  const hosts = { 'github.invalid': () => talk.github.url, 'bot.invalid': () => talk.server.url };
  const asked = new Set();
  const proxy = createServer((request, response) => {
    const { hostname, pathname, search } = new URL(request.url);
    asked.add(hostname);
    const { host: _, ...headers } = request.headers;
    const onward = httpRequest(hosts[hostname]() + pathname + search, { method: request.method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('http_proxy', `127.0.0.1:${proxy.address().port}`);
  // For git, which fetches from the playground's own address.
  vi.stubEnv('no_proxy', '127.0.0.1');
  onTestFinished(() => {
    vi.unstubAllEnvs();
    proxy.close().closeAllConnections();
  });

  await talk.startServer({ apiUrl: 'http://github.invalid/api/v3' });
  await talk.startWorker({ serverUrl: 'http://bot.invalid' });
  await talk.expectQuickRun(await talk.repository.openIssue({ as, title: 'Fast?', body: command('', QUICK) }));
  // While the proxy is still there.
  await talk.workers.pop().close();
  await talk.expectSilence();
  await talk.stopServer();
  expect([...asked].sort()).toEqual(['bot.invalid', 'github.invalid']);
});
