import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { openStore } from '@perfbot/server/store';
import { expect, test, vi } from 'vitest';
import { commandEnvironment } from '../support/command.js';
import { nextSecond, startConversation } from '../support/conversation.js';
import { sized, today } from '../support/history.js';
import { manualWorker } from '../support/manual-worker.js';
import { perfbot } from '../support/processes.js';
import { command, QUICK } from '../support/sample-library.js';
import { CONFIG, sizeSuites } from '../support/size-suites.js';

const as = 'maintainer';
const PATIENCE = { timeout: 120_000, interval: 100 };

/** Makes a backup, and returns what loses the data and restores it. */
async function backUp(talk) {
  const [dataDir, file] = [join(talk.dir, 'server'), join(talk.dir, 'backup.zip')];
  const run = async (action) =>
    expect((await perfbot([action, file], commandEnvironment({ PERFBOT_DATA_DIR: dataDir }))).status).toBe(0);
  await run('backup');
  return async (options = {}) => {
    await talk.stopServer();
    rmSync(dataDir, { recursive: true });
    await run('restore');
    await talk.startServer(options);
  };
}

async function until(talk, isSo) {
  const store = openStore(join(talk.dir, 'server/perfbot.db'));
  await vi.waitUntil(() => isSo(store), PATIENCE).finally(store.close);
}

const ask = (talk, body = command('', QUICK)) => talk.repository.openIssue({ as, title: 'Fast?', body });

// More than a page of GitHub's lists, and than two of the server's batches.
test('of 110 commands that ended after the backup, none is answered again, and a new one is', async () => {
  const server = { jobsPerUser: 200, runsPerUserPerDay: 200, statusSeconds: 600 };
  const talk = await startConversation({ workers: [], server });
  const issues = [];
  for (let count = 0; count < 110; count++) issues.push(await ask(talk));
  for (const issue of issues) await talk.expectStatus(issue);
  const restore = await backUp(talk);
  const impatient = { lostSeconds: 0.1, awaySeconds: 0.1 };
  await talk.stopServer();
  await talk.startServer(impatient);
  for (const issue of issues) await talk.expectComment(issue, 'Failed');

  await restore(impatient);
  await issues[0].comment({ as, body: command('', QUICK) });
  await talk.expectStatus(issues[0], 'Run 111');
  await talk.expectComment(issues[0], 'Failed');
  await until(talk, ({ jobs, messages }) => jobs.unfinished().length + messages.countPending() === 0);
});

test.each([
  ['webhooks', {}],
  ['polling', { pollSeconds: 0.5 }],
])('with %s, commands since the backup are each answered once, whatever ids they get', async (_, server) => {
  const talk = await startConversation({ server: { ...server, lostSeconds: 5, jobsPerUser: 1 } });
  await talk.expectComment(await ask(talk, '@perfbot status'), 'queue is empty');
  const restore = await backUp(talk);
  const [answered, refused] = [await ask(talk), await ask(talk, '@perfbot -nonsense')];
  await talk.expectQuickRun(answered);
  await talk.expectComment(refused, 'nonsense');
  await talk.workers[0].close();
  const unfinished = await ask(talk);
  await talk.expectStatus(unfinished);
  // Its worker is not the one that the backup knows.
  const later = manualWorker(talk, talk.workers[0].name);
  await later.register();

  await restore();
  expect(await later.status('/heartbeat', { isListening: true, job: null })).toBe(410);
  await talk.startWorker();
  await talk.expectComment(unfinished, 'artifacts.zip');
  await until(talk, ({ jobs }) => jobs.find(2) && jobs.unfinished().length === 0);
  await nextSecond();
  await answered.comment({ as, body: command('', QUICK) });
  await talk.expectQuickRun(answered);
  await until(talk, ({ jobs }) => jobs.find(3) && jobs.unfinished().length === 0);
});

test('check runs and a filed issue are found again, and a check that has ended stays so', async () => {
  const config = sizeSuites({ size: { on: { push: true } } }, { history: { issues: true } });
  const talk = await startConversation({ files: { [CONFIG]: config, ...sized(100) }, server: { lostSeconds: 5 } });
  await talk.workers[0].close();
  await talk.repository.commit({ as, files: sized(200) });
  await talk.expectChecks('size (push): queued');
  const restore = await backUp(talk);
  await talk.startWorker();
  const issue = await talk.expectIssue(talk.repository, `[Perf] Linux/${process.arch}: 1 Regression on ${today()}`);
  await talk.repository.commit({ as, files: { 'notes.txt': '' } });
  const checks = () => talk.repository.checkRuns();
  await expect.poll(() => checks().map(({ status }) => status), PATIENCE).toEqual(['completed', 'completed']);
  const before = structuredClone(checks());

  await talk.workers[1].close();
  await restore();
  await talk.startWorker();
  await until(
    talk,
    ({ findings, jobs, messages }) =>
      findings.findByIssue(talk.repository.id, issue.number) &&
      jobs.wasPushed(talk.repository.id, 'main', before[1].commit) &&
      jobs.unfinished().length + messages.countPending() === 0,
  );
  expect(checks()).toEqual(before);
});
