import { test } from 'vitest';
import { startConversation } from '../support/conversation.js';
import { command, QUICK, QUICK_RESULT, waitingFor } from '../support/sample-library.js';

test("one person's twenty runs don't starve another's one", async () => {
  const talk = await startConversation();
  const { pull: busy } = await talk.openPull();
  const { pull } = await talk.openPull({ as: 'colleague' });
  const gate = talk.gate();
  for (let run = 0; run < 20; run++) {
    await busy.comment({
      as: 'maintainer',
      body: command('', waitingFor(run === 0 ? gate.file : `${gate.file}-shut`)),
    });
    await talk.expectStatus(busy);
  }
  await pull.comment({ as: 'colleague', body: command('', QUICK) });
  await talk.expectStatus(pull, 'number 1 in line');

  await gate.open();
  await talk.expectComment(busy, QUICK_RESULT);
  await talk.expectComment(pull, QUICK_RESULT, 'cc @colleague');
});

test("a person's quotas are stated when they are met, and bind nobody else", async () => {
  const server = { jobsPerUser: 3, runsPerUserPerDay: 2, declaredTargets: [['arm64', 'linux']] };
  const talk = await startConversation({ workers: [], server });
  const { pull } = await talk.openPull();
  const ask = (as, words) => pull.comment({ as, body: command(words) });

  await ask('maintainer', '-arm -linux');
  await talk.expectStatus(pull);
  await ask('maintainer', '-arm -linux');
  await talk.expectComment(pull, 'the limit is 3 jobs', 'You have 2, and this would add 2');
  await ask('maintainer', '-arm');
  await talk.expectStatus(pull);
  await ask('maintainer', 'cancel');
  await talk.expectComment(pull, 'Cancelled 3 jobs');
  await ask('maintainer', '-arm');
  await talk.expectComment(pull, 'the limit is 2 runs in 24 hours', /another in (1 d|23 h)/);
  await ask('colleague', '-arm');
  await talk.expectStatus(pull);
});

test('the limits on targets, commits and benchmarks are stated in their refusals', async () => {
  const talk = await startConversation({ server: { maxBenchmarks: 2 } });
  const { pull } = await talk.openPull();
  const many = (count, word) => Array.from({ length: count }, (_, index) => word(index));

  await pull.comment({ as: 'maintainer', body: command(many(13, (index) => `-debian${index}`).join(' ')) });
  await talk.expectComment(pull, 'targets: the limit is 12');
  await pull.comment({ as: 'maintainer', body: command(`-commits ${many(17, (index) => `main~${index}`)}`) });
  await talk.expectComment(pull, 'commits: the limit is 16');
  await pull.comment({ as: 'maintainer', body: command('', "for (const name of 'abc') bench(name, () => name);") });
  await talk.expectStatus(pull);
  await talk.expectComment(pull, '3 benchmarks, and the limit is 2');
});
