import { expect, test } from 'vitest';
import { measuredCommits } from '../support/artifacts.js';
import { startConversation } from '../support/conversation.js';
import { GROWN, withSuites } from '../support/size-suites.js';

const as = 'maintainer';
const on = { pull_request: true };

test('an automatic run speaks only of a change, and fails only where asked. Its button repeats it.', async () => {
  const files = withSuites({ lenient: { on }, strict: { on, 'fail-on': 'worse' } });
  const talk = await startConversation({ files, workers: [], server: { deny: ['colleague'] } });
  const { repository } = talk;
  const { pull, branch } = await talk.openPull({ files: { 'README.md': 'Words' } });
  const harmless = pull.headSha;
  await talk.expectChecks('lenient: queued', 'strict: queued');
  await talk.startWorker();
  const [same] = await talk.expectChecks('lenient: success', 'strict: success');
  expect(same).toMatchObject({ title: '1 same', history: ['queued', 'in_progress', 'completed'] });
  await talk.expectSilence();

  await repository.commit({ as, branch, files: GROWN });
  const [, strict] = await talk.expectChecks('lenient: neutral', 'strict: failure');
  expect(strict).toMatchObject({ commit: pull.headSha, title: '1 larger', summary: expect.stringContaining('`all`') });
  for (const name of ['`lenient`', '`strict`'])
    expect((await talk.expectComment(pull, name)).body).not.toContain('cc @');

  const base = await repository.resolve('main');
  await repository.commit({ as, files: { '.github/perfbot.yml': null } });
  await repository.rerunCheck({ as: 'colleague', id: strict.id, action: 'rerun' });
  await talk.workers[0].close();
  await repository.rerunCheck({ as, id: same.id, action: 'rerun' });
  await repository.rerunCheck({ as, id: same.id });
  await repository.rerunAllChecks({ as, commit: harmless });
  await talk.expectSilence();
  await talk.startWorker();
  for (const { summary } of await talk.expectChecks('lenient: success', 'strict: success')) {
    expect(await measuredCommits({ body: summary })).toEqual([base, harmless]);
    expect(summary).toContain('has moved on');
  }
});

test("what can't be built or started fails its own check, and says why", async () => {
  const files = withSuites({
    builds: { on, build: 'test ! -e broken' },
    remote: { on, source: { repository: '../benches' } },
    far: { on, targets: 'graviton4' },
  });
  const talk = await startConversation({ files });
  const { pull } = await talk.openPull({ files: { broken: '' } });
  await talk.expectComment(pull, '`remote` failed', 'not a repository that I may read', '**Re-run** on its check');
  await talk.expectComment(pull, '`far` failed', 'No worker here serves');
  await talk.expectComment(pull, '`builds`', /build/i, 'log.txt');
  const [remote] = await talk.expectChecks('remote: failure', 'far on graviton4: failure', 'builds: failure');

  await talk.createRepository('acme/benches');
  await talk.repository.rerunCheck({ as, id: remote.id });
  await talk.expectChecks('remote: success');
});

test('a check run is neither doubled nor lost when GitHub fails, even across a restart', async () => {
  const talk = await startConversation({ files: withSuites({ size: { on } }), workers: [] });
  talk.github.failNext({ method: 'POST', path: /\/check-runs$/, status: 502, when: 'after' });
  talk.github.failNext({ method: 'PATCH', path: /\/check-runs\//, status: 502, times: 2 });
  const { pull } = await talk.openPull();
  await talk.expectChecks('size: queued');
  await talk.stopServer();
  await talk.startServer();
  await pull.close({ as });
  await talk.expectChecks('size: cancelled');
});

test('an App that may not write check runs still comments', async () => {
  const appPermissions = { contents: 'read', issues: 'write', pull_requests: 'write' };
  const talk = await startConversation({ files: withSuites({ size: { on } }), github: { appPermissions } });
  const { pull } = await talk.openPull({ files: GROWN });
  await talk.expectComment(pull, '`all`');
  await pull.comment({ as, body: '@perfbot rerun' });
  await talk.expectStatus(pull, '| `size` |');
  await talk.expectComment(pull, '`all`', 'cc @maintainer');
  await talk.expectChecks();
});
