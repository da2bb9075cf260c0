import { expect, test } from 'vitest';
import { downloadZip } from '../support/artifacts.js';
import { startConversation } from '../support/conversation.js';
import { command, library, QUICK, QUICK_RESULT, waitingFor } from '../support/sample-library.js';

const INTEL = { name: 'intel', tags: ['x64', 'intel', 'cascadelake'] };
const ARM = { name: 'arm', tags: ['arm64', 'bigbox'] };
const workerOf = async (result) => /on the worker (\w+)/.exec((await downloadZip(result))['log.txt'])[1];

test('two targets run side by side, each on a worker with its tags', async () => {
  const talk = await startConversation({ workers: [INTEL, ARM] });
  const { pull } = await talk.openPull();
  const gate = talk.gate();
  await pull.comment({ as: 'maintainer', body: command('-intel -arm', waitingFor(gate.file)) });
  const status = await talk.expectStatus(pull);
  await status.until(/`intel` \| Compiling.*\n.*`arm64` \| Compiling/);
  await gate.open();

  const results = [await talk.expectComment(pull, QUICK_RESULT), await talk.expectComment(pull, QUICK_RESULT)];
  expect(await workerOf(results.find(({ body }) => body.includes('`intel`')))).toBe('intel');
  expect(await workerOf(results.find(({ body }) => body.includes('`arm64`')))).toBe('arm');
});

test('a target that nobody serves is refused with the list, and the others still run', async () => {
  const talk = await startConversation({ workers: [INTEL, ARM] });
  const { pull } = await talk.openPull();
  await pull.comment({ as: 'maintainer', body: command('-windows -arm_cobalt100', QUICK) });
  await talk.expectComment(
    pull,
    '`-windows` or `-arm64_cobalt100`',
    'These targets exist',
    '`cascadelake`',
    '`bigbox`',
  );

  await pull.comment({ as: 'maintainer', body: command('-genoa -bigbox', QUICK) });
  const result = await talk.expectQuickRun(pull, 'No worker here serves `-genoa`', '`cascadelake`', /\| `bigbox` \|/);
  expect(await workerOf(result)).toBe('arm');
});

test("with no target: the repository's default, or else the operator's, or else any worker", async () => {
  const declaredTargets = [['arm64'], ['x64', 'amd', 'ubuntu2404']];
  const talk = await startConversation({ workers: [], server: { declaredTargets, defaultTargets: [['amd']] } });
  const { pull } = await talk.openPull({ files: { '.github/perfbot.yml': 'targets: [x64]' } });
  await pull.comment({ as: 'maintainer', body: command() });
  await talk.expectStatus(pull, /--- \|\n\| `amd` \|.*\n\n/);

  await talk.repository.commit({
    as: 'maintainer',
    files: { '.github/perfbot.yml': 'targets: [ARM, -ubuntu24_amd, aarch64]' },
  });
  await pull.comment({ as: 'maintainer', body: command() });
  await talk.expectStatus(pull, /--- \|\n\| `arm64` \|.*\n\| `ubuntu2404_amd` \|.*\n\n/);

  const plain = await startConversation({ workers: [] });
  const issue = await plain.repository.openIssue({ as: 'maintainer', title: 'How fast?', body: command() });
  await plain.expectStatus(issue, '| any worker |');
});

test('a mistake in the configuration is named, and runs nothing', async () => {
  const talk = await startConversation({
    workers: [],
    files: { ...library(), '.github/perfbot.yml': '\nlayout: wide' },
  });
  const { pull } = await talk.openPull();
  await pull.comment({ as: 'maintainer', body: command() });
  await talk.expectComment(pull, 'line 2: layout: expected default or classic');

  await talk.repository.commit({ as: 'maintainer', files: { '.github/perfbot.yml': 'targets: interl' } });
  await pull.comment({ as: 'maintainer', body: command() });
  await talk.expectComment(pull, '`interl` is not a target');
});

test('a target whose workers are away waits, says so, and runs when one is back', async () => {
  const talk = await startConversation({ workers: [ARM] });
  await talk.workers[0].close();
  const { pull } = await talk.openPull();
  await pull.comment({ as: 'maintainer', body: command('-arm', QUICK) });
  await talk.expectStatus(pull, 'its workers are away', 'away for 30 min');

  await talk.startWorker(ARM);
  await talk.expectComment(pull, QUICK_RESULT);
});

test('a declared target whose workers never come fails after the stated time', async () => {
  const server = { declaredTargets: [['arm64', 'aws', 'graviton4']], awaySeconds: 1, lostSeconds: 1 };
  const talk = await startConversation({ workers: [], server });
  const { pull } = await talk.openPull();
  await pull.comment({ as: 'maintainer', body: command('-graviton4') });
  const status = await talk.expectStatus(pull, 'away for 1 s');
  await talk.expectComment(pull, 'Failed on `graviton4`', 'within 1 s', 'cc @maintainer');
  await status.until(/Failed/);
});
