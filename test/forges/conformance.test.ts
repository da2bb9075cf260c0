// Holds every forge in the list to the interface. It knows a forge only through that, and through its host.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { FORGES, type Forge, ForgeError, idOn, remoteIdOf } from '@perfbot/forge';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { HOSTS, type Host, MISSING } from './hosts.js';

const soon = (check) => vi.waitFor(check, { timeout: 30_000, interval: 25 });

async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

test('no two forges share a key, a range of ids, a path or a secret', () => {
  for (const field of ['key', 'number', 'webhookPath', 'callbackPath', 'secretVariable'])
    expect(new Set(FORGES.map((kind) => kind[field])).size).toBe(FORGES.length);
});

for (const kind of FORGES) describe.skipIf(MISSING.includes(kind.key))(kind.name, () => conform(kind));

function conform(kind) {
  let host: Host;
  let forge: Forge;
  let [repository, reader, writer, callbackUrl, isDown] = [null, null, null, '', false];
  const received = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    const { headers } = request;
    const wasDown = isDown;
    const opened = kind.openWebhook(body, headers, host.settings.webhookSecrets);
    if (!wasDown) received.push({ body, headers, deliveries: await forge.confirm(opened) });
    response.writeHead(wasDown ? 503 : 202).end();
  });
  const connect = (changes = {}, signal = new AbortController().signal) =>
    kind.connect({ ...host.settings, ...changes }, signal, () => {});
  const events = () => received.flatMap(({ deliveries }) => deliveries.flatMap((one) => forge.decode(one)));
  const heard = (event) => soon(() => expect(events()).toContainEqual(expect.objectContaining(event)));

  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const root = `http://127.0.0.1:${server.address().port}`;
    callbackUrl = root + kind.callbackPath;
    host = await HOSTS[kind.key]({ root, webhookUrl: root + kind.webhookPath, callbackUrl });
    forge = connect();
    repository = await forge.findRepository('acme', 'widgets');
    [reader, writer] = [forge.reader(repository), forge.writer(repository)];
  });

  afterAll(async () => {
    await host?.close();
    server.close().closeAllConnections();
  });

  test('a repository is the same however it is reached, and its ids are in the range of its forge', async () => {
    expect(repository).toMatchObject({ forge: kind.key, owner: 'acme', defaultBranch: 'main', isPrivate: true });
    for (const id of [repository.id, repository.accountId]) expect(idOn(kind, remoteIdOf(id))).toBe(id);
    expect(await all(forge.accounts())).toContainEqual({ id: repository.accountId, owner: 'acme' });
    expect(await all(forge.repositoriesOf(repository.accountId))).toEqual([repository]);
    expect((await reader.lookUp('acme', 'widgets')).repository).toEqual(repository);
    expect([await forge.findRepository('acme', 'none'), await reader.lookUp('acme', 'none')]).toEqual([null, null]);
    expect(await forge.diagnose({ publicUrl: null, isPolling: true })).toContainEqual({
      status: 'ok',
      message: expect.stringContaining(await forge.login()),
    });
  });

  test("people's rights and teams", async () => {
    const people = ['writer', 'reader', 'stranger', 'nobody'];
    expect(await Promise.all(people.map((login) => reader.canWrite(login)))).toEqual([true, false, false, false]);
    expect(await Promise.all(people.map((one) => reader.isInTeam('core', one)))).toEqual([true, false, false, false]);
    expect([await reader.hasTeam('core'), await reader.hasTeam('cor')]).toEqual([true, false]);
  });

  test('commits and files', async () => {
    const base = (await reader.tip('main')).id;
    const one = await host.commit('work', { 'src/a.txt': Buffer.from('\ufeffä', 'utf16le') });
    const two = await host.commit('work', { 'b.txt': 'b' });
    await heard({ kind: 'push', repository, branch: 'work', before: null, after: one });
    await heard({ kind: 'push', branch: 'work', before: one, after: two });
    for (const ref of ['work', two, two.slice(0, 10)])
      expect(await reader.commit(ref)).toMatchObject({ id: two, parents: [one], author: { login: 'writer' } });
    expect((await all(reader.firstParents(two))).slice(0, 3).map(({ id }) => id)).toEqual([two, one, base]);
    expect(await reader.compare(base, two)).toMatchObject({ mergeBase: base, commits: [{ id: one }, { id: two }] });
    expect(await reader.mergeBase(two, 'main')).toBe(base);
    expect((await reader.changedPaths(base, two)).sort()).toEqual(['b.txt', 'src/a.txt']);
    expect((await reader.files(one)).entries.get('src/a.txt')).toMatchObject({ mode: '100644' });
    expect([await reader.file('src/a.txt', one), await reader.file('src', one)]).toEqual([{ text: 'ä' }, 'unreadable']);
    const missing = [reader.commit('none'), reader.tip('none'), reader.file('src/a.txt'), reader.pull(9999)];
    expect(await Promise.all(missing)).toEqual([null, null, null, null]);
  });

  test('a pull request, from its opening to its merge', async () => {
    const first = await host.commit('change', { 'c.txt': '1' });
    const number = await host.openPull('writer', 'change', 'Opening');
    await heard({ kind: 'posting', repository, body: 'Opening', thread: { number, isPull: true } });
    const head = await host.commit('change', { 'c.txt': '2' });
    await heard({ kind: 'head-move', pull: number, commit: head });
    await heard({ kind: 'pull-change', pull: number, head, isClosed: false, isFromFork: false });
    const pull = await reader.pull(number);
    expect(pull).toMatchObject({ author: 'writer', isMerged: false, closedAt: null, base: { branch: 'main' } });
    expect(pull.head).toEqual({
      branch: 'change',
      commit: head,
      repository: { owner: 'acme', name: 'widgets', isFork: false },
    });
    expect([undefined, head]).toContain((await reader.lastPush(pull))?.commit);
    expect((await reader.pullCommits(number)).map(({ id }) => id)).toEqual([first, head]);
    await host.comment('reader', number, 'On the pull request');
    await heard({ body: 'On the pull request', thread: { number, isPull: true } });
    expect(events().find(({ body }) => body === 'On the pull request').url).toContain(kind.pullUrl(repository, number));

    const merged = await host.merge(number);
    await heard({ kind: 'pull-change', pull: number, isClosed: true });
    expect(await reader.mergedAs(number)).toBe(merged);
    expect(await reader.pullOf(merged)).toMatchObject({ number, isMerged: true });
  });

  test('a webhook is opened only with its signature, under any of the secrets', async () => {
    await host.openIssue('reader', 'Signed');
    await heard({ body: 'Signed', author: { login: 'reader', isBot: false } });
    const { body, headers } = received.findLast(({ body }) => body.includes('Signed'));
    const open = (secrets, bytes = body) => kind.openWebhook(bytes, headers, secrets);
    const { webhookSecrets } = host.settings;
    expect(open(['new', ...webhookSecrets])).toHaveProperty('guid');
    expect(open(['new'])).toMatchObject({ refusal: 'unsigned' });
    expect(open(webhookSecrets, Buffer.concat([body, Buffer.from(' ')]))).toMatchObject({ refusal: 'unsigned' });
    expect(kind.openWebhook(body, {}, webhookSecrets)).toMatchObject({ refusal: 'unsigned' });
  });

  test('what a missed webhook told of is found by polling, and in the log where there is one', async () => {
    const since = Date.now() - 60_000;
    const number = await host.openIssue('reader', 'Heard');
    await heard({ body: 'Heard' });
    isDown = true;
    await host.comment('writer', number, 'Missed');

    const found = new Map();
    const inbox = { has: (guid) => found.has(guid), add: vi.fn((one) => found.set(one.guid, one)) };
    const poller = forge.poller(repository);
    const readUntil = await poller.poll(since, inbox);
    const polled = [...found.values()].flatMap((one) => forge.decode(one));
    expect(polled).toContainEqual(events().find(({ body }) => body === 'Heard'));
    expect(polled).toContainEqual(expect.objectContaining({ body: 'Missed', thread: { number, isPull: false } }));
    await poller.poll(readUntil, inbox);
    expect(inbox.add).toHaveBeenCalledTimes(found.size);

    isDown = false;
    if (!forge.deliveryLog) return;
    const failed = (await all(forge.deliveryLog.attemptsSince(since))).filter(({ wasAccepted }) => !wasAccepted);
    expect(failed).toHaveLength(1);
    await forge.deliveryLog.redeliver(failed[0].id);
    await heard(polled.find(({ body }) => body === 'Missed'));
  });

  test("the bot's comment is found by the marker that ends it, and never a person's or a quoted one", async () => {
    const number = await host.openIssue('reader', 'Question');
    await heard({ body: 'Question' });
    await writer.react(events().find(({ body }) => body === 'Question').reactable, 'eyes');
    const marker = '<!-- perfbot one -->';
    const quoting = `\`${marker}\`\n\n<!-- perfbot another -->`;
    await host.comment('writer', number, marker);
    await writer.createComment(number, quoting);
    expect(await writer.findComment(number, marker, 0)).toBeNull();
    const own = await writer.createComment(number, `Text\n\n${marker}`);
    expect(await writer.findComment(number, marker, 0)).toEqual(own);
    await writer.editComment(own.id, 'Edited');
    expect(await host.view(number)).toMatchObject({ reactions: ['eyes'], comments: [marker, quoting, 'Edited'] });
  });

  test('an issue is filed, found, revised and closed', async () => {
    const marker = '<!-- perfbot issue -->';
    const issue = await writer.createIssue({ title: 'One', body: `Text\n\n${marker}`, labels: ['performance'] });
    expect([await writer.findIssue(marker, 0), await writer.findIssue('<!-- none -->', 0)]).toEqual([issue, null]);
    await writer.editIssue(issue.id, { title: 'Two', body: 'Revised', labels: ['arm'] });
    expect(await writer.readIssue(issue.id)).toEqual({ title: 'Two', isOpen: true });
    expect((await host.view(issue.id)).labels.toSorted()).toEqual(['arm', 'performance']);
    await writer.closeIssue(issue.id);
    expect(await writer.readIssue(issue.id)).toMatchObject({ isOpen: false });
    await heard({ kind: 'issue-change', number: issue.id });
  });

  test('a check shows its last state, and is found by its marker', async () => {
    const checks = forge.checks(repository);
    const check = { name: 'perfbot / size', commit: (await reader.tip('main')).id, marker: 'one' };
    const texts = { title: 'Title', summary: 'Summary', rerun: { label: 'Re-run', description: 'Again' } };
    const queued = {
      ...texts,
      status: 'queued',
      conclusion: null,
      detailsUrl: callbackUrl,
      startedAt: null,
      endedAt: null,
    };
    const id = await checks.show(check, queued, null);
    expect(await host.viewChecks(check.commit)).toEqual(['perfbot / size: pending']);
    expect([await checks.find(check), await checks.find({ ...check, marker: 'two' })]).toEqual([
      { id, isCompleted: false },
      null,
    ]);
    const last = await checks.show(check, { ...queued, status: 'completed', conclusion: 'failure' }, id);
    expect(await host.viewChecks(check.commit)).toEqual(['perfbot / size: failure']);
    expect(await checks.find(check)).toEqual({ id: last, isCompleted: true });
  });

  test("a worker can fetch the code, and can't push", async () => {
    const { gitAccess } = forge;
    if ('relay' in gitAccess) {
      const refs = await gitAccess.relay(repository, { kind: 'refs', headers: {} }, new AbortController().signal);
      expect(String(await buffer(refs))).toMatch(/service=git-upload-pack.*refs\/heads\/main/s);
      return;
    }
    const token = await gitAccess.createFetchToken(repository, []);
    const headers = { authorization: `Basic ${btoa(`x-access-token:${token}`)}` };
    const ask = async (service, init) => (await fetch(`${repository.cloneUrl}/info/refs?service=${service}`, init)).ok;
    const answers = [ask('git-upload-pack', { headers }), ask('git-receive-pack', { headers }), ask('git-upload-pack')];
    expect(await Promise.all(answers)).toEqual([true, false, false]);
    await gitAccess.revokeFetchToken(token);
    expect(await ask('git-upload-pack', { headers })).toBe(false);
    await gitAccess.revokeFetchToken(token);
  });

  test('who may read is asked with their own token, or after they have signed in', async () => {
    const mayRead = async (as, one = repository) => forge.tokenHolder(await host.createToken(as)).mayRead(one);
    const namesake = { ...repository, id: repository.id + 1 };
    expect([await mayRead('reader'), await mayRead('stranger'), await mayRead('reader', namesake)]).toEqual([
      true,
      false,
      false,
    ]);
    expect(forge.tokenHolder('of.a.proxy')).toBeNull();
    const voided = (await host.createToken('reader')).replace(/.{8}$/, '00000000');
    await expect(forge.tokenHolder(voided).mayRead(repository)).rejects.toMatchObject({ reason: 'unauthorized' });

    const attempt = { callbackUrl, state: 'state', verifier: 'v'.repeat(43) };
    const back = new URL(await host.authorize('reader', forge.signIn.authorizeUrl(attempt))).searchParams;
    const user = await forge.signIn.redeem(back.get('code'), attempt);
    expect([back.get('state'), user.login, await user.mayRead(repository)]).toEqual(['state', 'reader', true]);
    expect(await user.readableIds(repository.accountId)).toEqual(new Set([repository.id]));
    await expect(forge.signIn.redeem(back.get('code'), attempt)).rejects.toThrow(ForgeError);
  });

  test('a refusal is final, and silence may pass', async () => {
    const refusal = await writer.createComment(9999, 'Nowhere').catch((error) => error);
    const silence = await connect({}, AbortSignal.abort())
      .reader(repository)
      .tip('main')
      .catch((error) => error);
    expect([refusal, silence].map((error) => error instanceof ForgeError && error.reason)).toEqual([
      'refused',
      'unavailable',
    ]);
  });
}
