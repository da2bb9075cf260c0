import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { linkTo } from '../support/artifacts.js';
import { commandEnvironment } from '../support/command.js';
import { startConversation } from '../support/conversation.js';
import { sized, today, watchHistory } from '../support/history.js';
import { perfbot } from '../support/processes.js';
import { command, QUICK } from '../support/sample-library.js';
import { CONFIG, sizeSuites } from '../support/size-suites.js';

const as = 'maintainer';
const DAY_MS = 86_400_000;
const statusOf = async (url) => (await fetch(url)).status;

test('links expire when their comment says, and explain it, but an open regression keeps its own', async () => {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const config = sizeSuites({ size: { on: { push: true } } }, { history: { issues: true } });
  const talk = await startConversation({ files: { [CONFIG]: config, ...sized(100) }, server: { keepDays: 3 } });
  const result = await talk.expectQuickRun(
    await talk.repository.openIssue({ as, title: 'Fast?', body: command('', QUICK) }),
  );
  expect(result.body).toContain(`kept until ${new Date(Date.now() + 3 * DAY_MS).toISOString().slice(0, 10)}`);
  await talk.repository.commit({ as, files: sized(200) });
  const issue = await talk.expectIssue(talk.repository, `[Perf] Linux/${process.arch}: 1 Regression on ${today()}`);
  const [zip, evidence] = [linkTo('artifacts.zip', result), linkTo('artifacts.zip', issue)];
  const history = watchHistory(talk);
  await talk.workers[0].close();
  const daysLater = async (days) => {
    await talk.expectSilence();
    await talk.stopServer();
    vi.setSystemTime(Date.now() + days * DAY_MS);
    await talk.startServer();
  };

  await daysLater(2);
  await vi.waitUntil(() => history.store.keptFiles.totalBytes() > 0);
  expect(await statusOf(zip)).toBe(200);
  await daysLater(2);
  await expect.poll(() => readdirSync(join(talk.dir, 'server/jobs')), { timeout: 20_000 }).toEqual(['3']);
  const page = await fetch(zip, { headers: { accept: 'text/html' } });
  expect([page.status, await statusOf(evidence)]).toEqual([410, 200]);
  expect(await page.text()).toMatch(/This link has expired.*kept for 3 days.*@perfbot rerun/);
  expect(history.points()).toHaveLength(2);

  await issue.close({ as });
  await daysLater(0);
  await expect.poll(() => statusOf(evidence), { timeout: 20_000 }).toBe(410);
});

test('the oldest files make room, and a backup of a running server brings back the rest', async () => {
  const talk = await startConversation();
  const zips = [];
  for (const title of ['Old', 'New']) {
    const issue = await talk.repository.openIssue({ as, title, body: command('', QUICK) });
    zips.push(linkTo('artifacts.zip', await talk.expectQuickRun(issue)));
  }
  await talk.workers[0].close();
  await talk.expectSilence();
  const bytesOf = async (url) => Buffer.from(await (await fetch(url)).arrayBuffer());
  const newest = await bytesOf(zips[1]);
  const [dataDir, backup] = [join(talk.dir, 'server'), join(talk.dir, 'backup.zip')];
  const run = (...args) => perfbot(args, commandEnvironment({ PERFBOT_DATA_DIR: dataDir }));

  expect((await run('backup', backup)).stdout).toContain('the files of 2 jobs');
  expect((await run('backup', backup)).stderr).toContain('is there already');
  expect((await run('restore', backup)).stderr).toContain("holds a server's data");
  await talk.stopServer();
  renameSync(dataDir, `${dataDir}-lost`);

  const damaged = readFileSync(backup);
  damaged[damaged.indexOf(newest) + 100] ^= 1;
  for (const [bytes, reason] of [
    [damaged, 'artifacts-1.zip is damaged'],
    [newest, 'no backup'],
    ['Notes', "Can't restore"],
  ]) {
    writeFileSync(join(talk.dir, 'bad.zip'), bytes);
    expect(await run('restore', join(talk.dir, 'bad.zip'))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(reason),
    });
    expect(readdirSync(dataDir)).toEqual([]);
  }
  expect((await run('restore', backup)).status).toBe(0);

  const folder = join(dataDir, 'jobs/2');
  const oneJob = readdirSync(folder).reduce((total, name) => total + readFileSync(join(folder, name)).length, 0);
  await talk.startServer({ keepBytes: 1.5 * oneJob });
  await expect.poll(() => statusOf(zips[0]), { timeout: 20_000 }).toBe(410);
  expect((await bytesOf(zips[1])).equals(newest)).toBe(true);
});

test('a server that is stopped answers the request that is under way', async () => {
  const talk = await startConversation({ workers: [] });
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  const reply = fetch(talk.server.webhookUrl, { method: 'POST', body: readable, duplex: 'half' });
  await writer.write(Buffer.from('{'));
  // Connections are accepted in order, so the first is under way once this is answered.
  await fetch(`${talk.server.url}/healthz`);
  const { url } = talk.server;
  const stopped = talk.stopServer();
  expect(await statusOf(`${url}/readyz`)).toBe(503);
  await writer.close();
  expect((await reply).status).toBe(401);
  await stopped;
});
