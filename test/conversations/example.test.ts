import { expect, test } from 'vitest';
import { example } from '../suites/scene.js';
import { downloadReport, downloadZip } from '../support/artifacts.js';
import { startConversation } from '../support/conversation.js';

const as = 'maintainer';

test('the size leg of the examples runs on request and on a push, and not by itself on a pull request', async () => {
  const { files, changed } = example('size-leg');
  const grown = changed('src/slug.js', 'toLowerCase()', "toLowerCase().normalize('NFKD')");
  const talk = await startConversation({ files });
  const { pull } = await talk.openPull({ files: grown });
  await talk.expectSilence();

  await pull.comment({ as, body: 'test bundle size' });
  await talk.expectStatus(pull);
  const result = await talk.expectComment(pull, /`bundle\/scripts`.*\+18 B.*larger/);
  expect((await downloadZip(result))['kept/PR/dist/pack.log']).toMatch(/characters in/);
  await talk.expectChecks('size: failure');

  await talk.repository.commit({ as, files: grown });
  await talk.expectChecks('size (push): failure');
});

test('a worker learns from the history where a benchmark begins to apply', async () => {
  const talk = await startConversation();
  const old = await talk.repository.resolve('main');
  await talk.repository.commit({ as, files: { 'README.md': 'Words' } });
  const { pull } = await talk.openPull();
  const benchmarks = Object.entries({ old, new: pull.headSha }).map(([name, since]) => ({ name, since, size: '*.js' }));
  await talk.repository.commit({
    as,
    files: { '.github/perfbot.yml': JSON.stringify({ suites: { size: { benchmarks } } }) },
  });

  await pull.comment({ as, body: '@perfbot' });
  await talk.expectStatus(pull);
  const { comparisons } = await downloadReport(await talk.expectComment(pull, 'applies since'));
  expect(comparisons[0].results).toMatchObject([{ verdict: 'same' }, { verdict: 'added' }]);
});
