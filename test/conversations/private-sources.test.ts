import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { downloadZip, linkTo } from '../support/artifacts.js';
import { startConversation } from '../support/conversation.js';
import { watchHistory } from '../support/history.js';
import { CONFIG, GROWN, sizeSuites, withSuites } from '../support/size-suites.js';

const as = 'maintainer';
const REFUSED = '`../benches` is not a repository that I may read';
const SECRET = 'what only its readers know';
const size = { source: { repository: '../benches' }, build: 'cat benches/secret.txt', keep: 'benches/secret.txt' };

/** `colleague` can write to the private `acme/widgets`, and can't read `acme/benches`. */
async function setScene({ suite = {}, config = null, ...options } = {}) {
  const talk = await startConversation({
    files: withSuites({ size: { ...size, ...suite } }),
    isPrivate: true,
    ...options,
  });
  const files = { 'secret.txt': SECRET, ...(config && { [CONFIG]: config }) };
  const source = await talk.createRepository('acme/benches', { private: true, files, permissions: { [as]: 'admin' } });
  const tokens = [];
  talk.github.observe(({ request }) => request?.body?.repository_ids?.includes(source.id) && tokens.push(request));
  return { talk, source, tokens };
}

test('a private source that does not name the repository is refused as if it did not exist', async () => {
  const { talk, source, tokens } = await setScene({ suite: { on: { push: true } } });
  const { pull } = await talk.openPull({
    files: withSuites({ size, absent: { source: { repository: '../nothing' } } }),
  });
  const refusal = async (flags) => {
    await pull.comment({ as: 'colleague', body: `@perfbot ${flags}` });
    return (await talk.expectComment(pull, 'Nothing was run')).body.replace(
      /`(size|absent|\.\.\/\w+)`|<!--.*-->/g,
      'NAME',
    );
  };
  const absent = await refusal(`-config ${pull.headSha} -suite absent`);
  expect(absent).toMatch('is not a repository that I may read');
  expect(await refusal(`-config ${pull.headSha} -suite size`)).toBe(absent);

  await source.commit({ as, branch: 'other', files: { [CONFIG]: 'source-for: acme/widgets' } });
  for (const config of ['source-for: [acme/gadgets, other/widgets]', 'source-for: acme/widgets\nhush: 1']) {
    await source.commit({ as, files: { [CONFIG]: config } });
    expect(await refusal('')).toBe(absent);
  }

  await talk.repository.commit({ as: 'colleague', files: GROWN });
  const history = watchHistory(talk);
  await history.atRest();
  expect(history.jobs()).toMatchObject([{ origin: 'push', state: 'failed', attempt: 0 }]);
  expect(tokens).toEqual([]);
});

test('a permission that is taken away stops queued jobs, re-runs and bisections, though the worker has the builds', async () => {
  const { talk, source, tokens } = await setScene({ config: 'source-for: ACME/Widgets' });
  const { pull } = await talk.openPull({ files: GROWN });
  await pull.comment({ as: 'colleague', body: '@perfbot' });
  await talk.expectStatus(pull);
  const result = await talk.expectComment(pull, '1 larger');
  expect(Object.values(await downloadZip(result, talk.withToken('colleague'))).join()).toContain(SECRET);
  const [check] = await talk.expectChecks('size: neutral');

  await talk.workers[0].close();
  await pull.comment({ as: 'colleague', body: '@perfbot' });
  await talk.expectStatus(pull);
  const issue = await talk.repository.openIssue({
    as,
    title: 'When?',
    body: `@perfbot bisect -commits main...${pull.headSha}`,
  });
  await talk.expectComment(issue, /bisect/i);
  await source.commit({ as, files: { [CONFIG]: null } });
  tokens.length = 0;
  await talk.startWorker();
  await talk.expectComment(pull, REFUSED);
  await talk.expectComment(issue, 'given it up', 'is not a repository that I may read');
  await talk.repository.rerunCheck({ as: 'colleague', id: check.id });
  await talk.expectComment(pull, REFUSED);
  expect(tokens).toEqual([]);

  // Making the repository public publishes the links in its comments, but not the source.
  talk.repository.setPrivate(false);
  await talk.stopServer();
  await talk.startServer();
  const statuses = [{}, talk.withToken('colleague'), talk.withToken(as)].map(
    async (init) => (await fetch(linkTo('log.txt', result), init)).status,
  );
  expect(await Promise.all(statuses)).toEqual([401, 404, 200]);
});

test.each([
  ['benches.yml', 'source-for: ../widgets'],
  ['widgets.yml', sizeSuites({ size })],
])("the operator's %s can allow a private source", async (name, text) => {
  const configDir = await mkdtemp(join(tmpdir(), 'perfbot-held-'));
  onTestFinished(() => rm(configDir, { recursive: true, force: true }));
  await mkdir(join(configDir, 'acme'));
  await writeFile(join(configDir, 'acme', name), text);
  const { talk } = await setScene({ server: { configDir } });
  const { pull } = await talk.openPull({ files: GROWN });
  await pull.comment({ as, body: '@perfbot' });
  await talk.expectStatus(pull);
  await talk.expectComment(pull, '1 larger');
});
