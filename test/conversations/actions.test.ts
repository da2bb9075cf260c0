import { expect, test } from 'vitest';
import { downloadZip, measuredCommits } from '../support/artifacts.js';
import { startConversation } from '../support/conversation.js';
import { command, QUICK, QUICK_RESULT, waitingFor, workModule } from '../support/sample-library.js';

const as = 'maintainer';

test('rerun repeats the last run on the current head, and its arguments replace the old ones', async () => {
  const talk = await startConversation({ workers: [{ tags: ['one', 'two'] }] });
  const { pull, branch } = await talk.openPull();
  await pull.comment({ as, body: '@perfbot rerun' });
  await talk.expectComment(pull, 'no run to repeat');

  const older = await pull.comment({ as, body: command('-one', 'a mistake') });
  await talk.expectStatus(pull);
  await talk.expectComment(pull, "doesn't compile");
  const newer = await pull.comment({ as, body: command('-one --envvars COLOUR:red --filter first', QUICK) });
  await talk.expectQuickRun(pull, '`one`');
  await talk.repository.commit({ as, branch, files: { 'index.js': workModule(2) } });

  const changed = await pull.comment({ as: 'colleague', body: '@perfbot rerun -two --filter second' });
  const result = await talk.expectQuickRun(pull, '`two`', `[this command](${newer.url}), as changed by your comment.`);
  expect(result.body).toContain('cc @colleague');
  expect((await measuredCommits(result))[1]).toBe(pull.headSha);
  expect((await downloadZip(result))['reproduce.sh']).toContain('--filter second --env COLOUR=red');

  await talk.workers[0].close();
  await pull.comment({ as, body: '@perfbot rerun' });
  await talk.expectStatus(pull, `[this command](${newer.url}), as changed by [this rerun](${changed.url}).`);
  await pull.comment({ as, body: '@perfbot rerun 1' });
  await talk.expectStatus(pull, '`one`', `It repeats [this command](${older.url}).`);
  const issue = await talk.repository.openIssue({ as, title: 'Elsewhere', body: '@perfbot rerun 1' });
  await talk.expectComment(issue, 'this thread has no run 1');
});

test("cancel stops the thread's running and queued jobs, and the worker takes another thread's", async () => {
  const talk = await startConversation({ workers: [{ tags: ['one', 'two', 'three'] }] });
  const { pull } = await talk.openPull();
  const { pull: other } = await talk.openPull();
  await pull.comment({ as, body: command('-one -two -three', waitingFor(talk.gate().file)) });
  const status = await talk.expectStatus(pull);
  await status.until(/Compiling/);
  await other.comment({ as, body: command('', QUICK) });
  await talk.expectStatus(other, 'Queued');

  await pull.comment({ as, body: '@perfbot cancel -three' });
  await talk.expectComment(pull, 'Cancelled 1 job: 0 running and 1 queued');
  await pull.comment({ as: 'colleague', body: '@perfbot cancel' });
  await talk.expectComment(pull, 'Cancelled 2 jobs: 1 running and 1 queued');
  await status.until(/(Cancelled[\s\S]*){3}/);
  await talk.expectComment(other, QUICK_RESULT);

  await pull.comment({ as, body: '@perfbot cancel' });
  await talk.expectComment(pull, 'nothing to cancel');
});

test('cancel reaches a run that was asked for in another thread, and one by its number', async () => {
  const talk = await startConversation({ workers: [] });
  const { pull } = await talk.openPull();
  const issue = await talk.repository.openIssue({ as, title: 'Try it', body: command(`-pr ${pull.number}`) });
  await talk.expectStatus(issue);
  await pull.comment({ as, body: '@perfbot cancel' });
  await talk.expectComment(pull, 'Cancelled 1 job');

  await pull.comment({ as, body: command() });
  await talk.expectStatus(pull);
  await issue.comment({ as, body: `@perfbot cancel -pr ${pull.number}` });
  await talk.expectComment(issue, 'Cancelled 1 job');

  for (const run of [3, 4, 5]) {
    await pull.comment({ as, body: command() });
    await talk.expectStatus(pull, `\`@perfbot cancel ${run}\` stops the run`);
  }
  const other = await talk.createRepository('acme/other');
  await talk.expectComment(await other.openIssue({ as, title: 'Mine?', body: '@perfbot cancel 4' }), 'has no run 4');
  for (const [words, reply] of [
    ['4 99', 'Nothing was cancelled: this repository has no run 99.'],
    ['4', 'Cancelled 1 job: 0 running and 1 queued, of run 4.'],
    ['run 4', 'run 4 had already ended'],
    ['all', 'of runs 3 and 5.'],
  ]) {
    await pull.comment({ as, body: `@perfbot cancel ${words}` });
    await talk.expectComment(pull, reply);
  }
});

test("status shows the queue, and names nothing of another repository's", async () => {
  const talk = await startConversation();
  const secret = await talk.createRepository('acme/skunkworks', { private: true, defaultBranch: 'hush' });
  const plans = await secret.openIssue({
    as: 'colleague',
    title: 'Plans',
    body: command('', waitingFor(talk.gate().file)),
  });
  await (await talk.expectStatus(plans)).until(/Compiling/);
  const { pull } = await talk.openPull();
  await pull.comment({ as, body: command() });
  await talk.expectStatus(pull);

  await pull.comment({ as, body: '@perfbot status' });
  const { body } = await talk.expectComment(
    pull,
    '1 job running and 1 queued, with 1 worker connected',
    /another repository .* Compiling.*\n.*PR 1.*`maintainer` .* Queued, number 1 in line \| about \d+ min/,
  );
  expect(body).not.toMatch(/skunkworks|colleague|hush|log\.txt/);
});

test("help shows this installation's targets and limits", async () => {
  const talk = await startConversation({
    workers: [{ tags: ['bigbox'] }],
    server: { declaredTargets: [['arm64', 'graviton4', 'faraway']], jobsPerUser: 7 },
  });
  const issue = await talk.repository.openIssue({ as, title: 'How?', body: '@perfbot help' });
  const worker = new RegExp(`\`${process.arch}\`.*\`linux\`.*\`bigbox\` \\| 1 \\|`);
  await talk.expectComment(issue, worker, '`arm64` `graviton4` `faraway` | away', 'no suites', '7 jobs');
});
