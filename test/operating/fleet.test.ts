import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { downloadReport } from '../support/artifacts.js';
import { commandEnvironment } from '../support/command.js';
import { startConversation } from '../support/conversation.js';
import { freePort, launch, perfbot } from '../support/processes.js';
import { command, QUICK, QUICK_RESULT, waitingFor } from '../support/sample-library.js';
import { engine, hasEngine, hasRedis } from '../support/services.js';

const as = 'maintainer';
const READY = 'The worker is ready';

describe.skipIf(!hasRedis)('a worker that has joined by its own token', () => {
  async function fleet(options = {}) {
    const talk = await startConversation({ workers: [], withRedis: true, server: { workerToken: null, ...options } });
    const onServer = (...args) =>
      perfbot(
        args,
        commandEnvironment({ PERFBOT_DATA_DIR: join(talk.dir, 'server'), PERFBOT_PUBLIC_URL: talk.server.url }),
      );
    /** The variables of the command that `token add` prints. */
    async function joining(name, extra = { PERFBOT_SANDBOX: 'process' }) {
      const line = /^PERFBOT_SERVER_URL='(.+)' PERFBOT_WORKER_TOKEN=(\S+) perfbot worker$/m;
      const [, PERFBOT_SERVER_URL, PERFBOT_WORKER_TOKEN] = line.exec((await onServer('token', 'add', name)).stdout);
      return commandEnvironment({ PERFBOT_SERVER_URL, PERFBOT_WORKER_TOKEN, PERFBOT_WORKER_NAME: name, ...extra });
    }
    const ask = (words, code) => talk.repository.openIssue({ as, title: 'Fast?', body: command(words, code) });
    return { talk, onServer, joining, ask };
  }

  test("can't touch another's job, and is shut out when its token is revoked", async () => {
    const { talk, onServer, joining, ask } = await fleet();
    const [first, second] = [await joining('first'), await joining('second')];
    expect((await onServer('token', 'add', 'first')).stderr).toContain('already');
    const worker = await launch('worker', first, READY);
    const issue = await ask('', waitingFor(talk.gate().file));
    await (await talk.expectStatus(issue)).until(/Compiling/);
    expect(await worker.heard('Starting a job')).toMatchObject({ run: 1, job: 1 });

    const headers = { authorization: `Bearer ${second.PERFBOT_WORKER_TOKEN}`, 'content-type': 'application/json' };
    for (const path of ['register', 'jobs/1/1/token']) {
      const reply = await fetch(`${talk.server.url}/api/worker/${path}`, {
        method: 'POST',
        headers: { ...headers, 'x-perfbot-worker': 'first', 'x-perfbot-session': randomUUID() },
        body: '{"tagSets":[[]]}',
      });
      expect(reply.status).toBe(403);
    }
    expect((await onServer('token', 'list')).stdout).toMatch(/^first\t.*\tfirst\nsecond\t.*no worker yet\n$/);

    await onServer('token', 'revoke', 'first');
    expect(await worker.exited).toBe(1);
    expect(await perfbot(['worker'], first)).toMatchObject({ status: 2, stderr: expect.stringContaining('revoked') });
    await talk.gate().open();
    await launch('worker', second, READY);
    await talk.expectComment(issue, QUICK_RESULT);
  });

  test('takes one job with --once, and the metrics show what waits for each target', async () => {
    const { talk, joining, ask } = await fleet({ declaredTargets: [['big'], ['small']] });
    const metrics = async () => (await fetch(`${talk.server.url}/metrics`)).text();
    const first = await ask('-big', QUICK);
    await talk.expectStatus(first);
    await talk.expectStatus(await ask('-big', QUICK));
    expect(await metrics()).toMatch(/^perfbot_jobs_waiting{target="big"} 2\nperfbot_jobs_waiting{target="small"} 0$/m);
    expect(await (await fetch(`${talk.server.url}/readyz`)).json()).toEqual({ database: true, queue: true });

    const env = { ...(await joining('pool')), PERFBOT_TAGS: 'big' };
    expect((await perfbot(['worker', '--once'], env)).status).toBe(0);
    await talk.expectComment(first, QUICK_RESULT);
    expect(await metrics()).toMatch(
      /waiting{target="big"} 1\n[\s\S]*workers{state="away"} 0\n[\s\S]*process_resident_memory/,
    );
    expect(await metrics()).not.toMatch(/widgets|maintainer/);
  });

  test('finishes its job after one stop signal, and hands it back after two', async () => {
    const { talk, joining, ask } = await fleet();
    const env = await joining('only');
    const issue = await ask('', waitingFor(talk.gate().file));
    const status = await talk.expectStatus(issue);
    const busyWorker = async () => {
      const worker = await launch('worker', env, READY);
      await worker.heard('Starting a job');
      worker.child.kill();
      await worker.heard('Stopping once');
      return worker;
    };

    expect(await (await busyWorker()).stop()).toBe(0);
    await status.until(/Waiting: its workers are away/);
    const patient = await busyWorker();
    const next = await talk.expectStatus(await ask('', QUICK));
    await talk.gate().open();
    expect(await patient.exited).toBe(0);
    await talk.expectComment(issue, QUICK_RESULT);
    await next.until(/Waiting: its workers are away/);
  });

  const arm64Image = process.env.PERFBOT_TEST_ARM64_IMAGE;
  test.skipIf(!hasEngine || !arm64Image)(
    'answers for x64 or for an emulated arm64, and offers only systems that run',
    async () => {
      const { talk, joining, ask } = await fleet();
      const common = {
        DOCKER_HOST: `unix://${engine.socket}`,
        PERFBOT_BENCHMARK_SECONDS: '0.1',
        PERFBOT_CALL_SECONDS: '120',
      };
      const PERFBOT_SYSTEMS = `debian12=${engine.image} debian99=127.0.0.1:${await freePort()}/missing`;
      const x64 = await launch(
        'worker',
        await joining('x64', { ...common, PERFBOT_SYSTEMS, PERFBOT_NODE_IMAGE: engine.image }),
        READY,
      );
      await launch(
        'worker',
        await joining('arm', { ...common, PERFBOT_TAGS: 'arm64', PERFBOT_NODE_IMAGE: arm64Image }),
        READY,
      );
      expect(x64.said).toContain("debian99 is not offered, because its image can't run");
      expect((await x64.heard(READY)).tagSets.map((tags) => tags.at(-1))).toEqual(['debian12']);

      const code = "import { work } from 'widgets';\nbench('on ' + process.arch, () => work());";
      const issue = await ask('-x64 -arm', code);
      await talk.expectStatus(issue);
      const results = [await talk.expectComment(issue), await talk.expectComment(issue)];
      const [emulated, native] = results.sort((a) => (a.body.includes('`on arm64`') ? -1 : 1));
      expect(emulated.body).toMatch(/was emulated[\s\S]*`on arm64`[\s\S]*\(emulating arm64\)/);
      expect((await downloadReport(emulated)).machine).toMatchObject({ architecture: 'arm64', isEmulated: true });
      expect(native.body).toContain('`on x64`');
      expect(native.body).not.toContain('emulat');
    },
    300_000,
  );
});
