import { expect, test } from 'vitest';
import { linkTo } from '../support/artifacts.js';
import { startConversation } from '../support/conversation.js';
import { command, QUICK, QUICK_RESULT, waitingFor } from '../support/sample-library.js';

const as = 'maintainer';

test("one comment follows each target's place, step and time left, and each result is a new one", async () => {
  const talk = await startConversation({ workers: [{ tags: ['one', 'two', 'three'] }] });
  const { pull } = await talk.openPull();
  const gate = talk.gate();
  await pull.comment({ as, body: command('-one -two -three', waitingFor(gate.file)) });
  const status = await talk.expectStatus(pull);
  const busy = await status.until(/`one` \| Compiling the snippet \| +\|/);
  expect(busy.body).toMatch(/`two` \| Queued, number 1 in line \| about \d+ min/);
  expect(busy.body).toMatch(/`three` \| Queued, number 2 in line \| about \d+ min/);
  const [two, three] = [...busy.body.matchAll(/about (\d+) min/g)].map(([, minutes]) => Number(minutes));
  expect(three - two).toBe(2);
  await expect
    .poll(async () => (await fetch(linkTo('log.txt', busy))).text(), { timeout: 20_000 })
    .toContain(pull.headSha.slice(0, 7));

  await gate.open();
  for (const target of ['one', 'two', 'three']) await talk.expectComment(pull, QUICK_RESULT, `\`${target}\``);
  const { body, history } = await status.until(/(Failed[\s\S]*){3}/);
  expect(body).not.toContain('cancel');
  expect(history.filter((text, index) => text === history[index - 1])).toEqual([]);
});

test('whatever happens between two looks takes one edit, and the end is not kept waiting', async () => {
  const talk = await startConversation({ server: { statusSeconds: 3600 } });
  const { pull } = await talk.openPull();
  await pull.comment({ as, body: command('', QUICK) });
  const status = await talk.expectStatus(pull);
  await talk.expectComment(pull, QUICK_RESULT);
  expect((await status.until(/Failed/)).history).toHaveLength(2);
});

test('a status comment that was deleted costs no result', async () => {
  const talk = await startConversation({ workers: [] });
  const { pull } = await talk.openPull();
  await pull.comment({ as, body: command('', QUICK) });
  await pull.deleteComment({ as, id: (await talk.expectStatus(pull)).current().id });
  await talk.startWorker();
  await talk.expectComment(pull, QUICK_RESULT);
});

test("the layout is the operator's setting, unless the repository has its own", async () => {
  const talk = await startConversation({ server: { layout: 'classic' } });
  const { pull } = await talk.openPull();
  await pull.comment({ as, body: command() });
  await talk.expectStatus(pull);
  await talk.expectComment(pull, '| Method | Toolchain | Mean | Error | Ratio |');

  await talk.repository.commit({ as, files: { '.github/perfbot.yml': 'layout: default' } });
  await pull.comment({ as, body: '@perfbot rerun' });
  expect((await talk.expectRun(pull)).body).toContain('| Benchmark | `main` | `PR` | Ratio | Verdict |');
});
