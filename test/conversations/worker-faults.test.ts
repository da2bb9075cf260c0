import { readdirSync, symlinkSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { linkTo } from '../support/artifacts.js';
import { startConversation } from '../support/conversation.js';
import { manualWorker } from '../support/manual-worker.js';
import { command, QUICK, QUICK_RESULT, waitingFor } from '../support/sample-library.js';
import { hasRedis, startRedis } from '../support/services.js';

const as = 'maintainer';

async function queuedJob(options = {}, code = QUICK) {
  const talk = await startConversation({ workers: [], ...options });
  const { pull } = await talk.openPull();
  await pull.comment({ as, body: command('', typeof code === 'string' ? code : code(talk)) });
  return { talk, pull, status: await talk.expectStatus(pull) };
}

const gated = (talk) => waitingFor(talk.gate().file);

test("a silent worker's job goes to another, and its late word counts for nothing", async () => {
  const { talk, pull, status } = await queuedJob({ server: { lostSeconds: 3 } });
  const silent = manualWorker(talk, 'silent');
  await silent.register();
  await silent.claim(1);
  expect(await silent.status('/jobs/1/1/log?offset=0', 'first words\n')).toBe(200);

  await talk.startWorker();
  await status.until(/try 2: a worker was lost/);
  expect(await silent.status('/jobs/1/1/end', { kind: 'fault', reason: 'too late' })).toBe(409);
  expect(await silent.status('/jobs/1/2/log?offset=0', 'not mine')).toBe(409);
  const result = await talk.expectComment(pull, QUICK_RESULT);
  expect(await (await fetch(linkTo('log.txt', result))).text()).toMatch(
    /^first words\n\n=+ Attempt 2 =+\n[\s\S]*Error/,
  );
});

test('a job that is lost three times fails with an explanation', async () => {
  const { talk, pull, status } = await queuedJob();
  const first = manualWorker(talk, 'flaky');
  await first.register();
  await first.claim(1);
  const second = manualWorker(talk, 'flaky');
  await second.register();
  for (const attempt of [2, 3]) {
    await second.claim(1);
    expect(await second.status(`/jobs/1/${attempt}/end`, { kind: 'fault', reason: 'No space left @acme' })).toBe(200);
  }
  await talk.expectComment(pull, 'tried 3 times', '```\nNo space left @acme\n```', 'log.txt', 'cc @maintainer');
  await status.until(/Failed/);
});

test('only the worker that holds a job can touch it, and only its link shows its files', async () => {
  const { talk, status } = await queuedJob();
  const holder = manualWorker(talk, 'holder');
  await holder.register();
  await holder.claim(1);
  const other = manualWorker(talk, 'other');
  await other.register();

  for (const [worker, refusal] of [
    [manualWorker(talk, 'holder', 'a guess'), 401],
    [manualWorker(talk, 'holder'), 403],
    [manualWorker(talk, 'unknown'), 410],
    [other, 409],
  ]) {
    for (const path of ['claim', '1/token', '1/end']) expect(await worker.status(`/jobs/1/${path}`)).toBe(refusal);
    expect(await worker.status('/jobs/1/1/zip', 'bytes')).toBe(refusal);
  }
  expect(await holder.status('/jobs/1/1/token')).toBe(200);
  expect(await holder.status('/jobs/1/1/end', { kind: 'report', report: {} })).toBe(400);
  for (let repeat = 0; repeat < 5; repeat++) {
    expect(await holder.status('/jobs/1/1/log?offset=0', 'x'.repeat(3e6))).toBe(413);
  }

  const log = linkTo('log.txt', await status.until(/log\.txt/));
  expect((await fetch(log)).status).toBe(200);
  expect((await fetch(log.replace('log.txt', 'artifacts.zip'))).status).toBe(404);
  for (const guess of ['1', '0'.repeat(40), '..%2F..']) {
    expect((await fetch(`${talk.server.url}/jobs/${guess}/log.txt`)).status).toBe(404);
  }
});

test('a worker that is shut down hands its job back', async () => {
  const { talk, pull, status } = await queuedJob({ workers: [{}] }, gated);
  await status.until(/Compiling/);
  await talk.workers[0].close();
  await status.until(/Waiting: its workers are away \|/);
  await talk.gate().open();
  await talk.startWorker();
  await talk.expectComment(pull, QUICK_RESULT);
});

test('a worker whose name another takes stops, and says why', async () => {
  const talk = await startConversation({ workers: [{ name: 'twin' }], server: { lostSeconds: 2 } });
  await manualWorker(talk, 'twin').register();
  expect(await talk.workers[0].stopped).toContain('Another worker has registered as twin');
});

describe.skipIf(!hasRedis)('with Redis', () => {
  test('a job that ends while the server is down is handed in when it is back', async () => {
    const { talk, pull, status } = await queuedJob({ withRedis: true, workers: [{}] }, gated);
    await status.until(/Compiling/);
    await talk.stopServer();
    await talk.gate().open();
    await vi.waitFor(() => expect(readdirSync(join(talk.dir, 'cache/uploads'))).toHaveLength(1), 30_000);

    await talk.startServer();
    const result = await talk.expectComment(pull, QUICK_RESULT, 'artifacts.zip');
    const log = await (await fetch(linkTo('log.txt', result))).text();
    expect(log).toContain(QUICK_RESULT);
    expect(log).not.toContain('Attempt 2');
  });

  test('Redis holds only an id, and emptying it loses nothing', async () => {
    const { talk, pull } = await queuedJob({ withRedis: true });
    const redis = new Redis(talk.redis.address);
    onTestFinished(() => redis.disconnect());
    const offer = () => redis.hget('perfbot:late:job-1', 'data');
    await manualWorker(talk, 'late').register();
    await expect.poll(offer, { timeout: 20_000 }).toBe('{"id":1}');
    await redis.flushall();
    await expect.poll(offer, { timeout: 20_000 }).toBe('{"id":1}');

    await talk.startWorker({ name: 'late' });
    await talk.expectComment(pull, QUICK_RESULT);
  });

  /** Each returns what mends it. */
  const OUTAGES = {
    async stopped(talk) {
      const { path } = talk.redis;
      await talk.redis.close();
      return async () => {
        talk.redis = await startRedis();
        symlinkSync(dirname(talk.redis.path), dirname(path));
        onTestFinished(() => unlinkSync(dirname(path)));
      };
    },
    async frozen({ redis }) {
      process.kill(redis.pid, 'SIGSTOP');
      onTestFinished(() => void process.kill(redis.pid, 'SIGCONT'));
      return () => process.kill(redis.pid, 'SIGCONT');
    },
    async full(talk) {
      const redis = new Redis(talk.redis.address);
      onTestFinished(() => redis.disconnect());
      await redis.config('SET', 'maxmemory', '1');
      return () => redis.config('SET', 'maxmemory', '0');
    },
  };

  test.each(Object.keys(OUTAGES))('while Redis is %s a command waits, however long, and says why', async (outage) => {
    const talk = await startConversation({ withRedis: true, server: { lostSeconds: 3, awaySeconds: 1 } });
    const { pull } = await talk.openPull();
    const mend = await OUTAGES[outage](talk);
    await vi.waitUntil(() => !talk.server.queue.isUp, 30_000);
    await pull.comment({ as, body: command('', QUICK) });
    const status = await talk.expectStatus(pull, /Waiting: .*Redis/, 'start when Redis is back');
    await sleep(6000);
    expect(status.current().body).toMatch(/Waiting: .*\(Redis\) \|/);

    await mend();
    await talk.expectComment(pull, QUICK_RESULT);
    // An empty Redis has forgotten the worker's user.
    const redis = new Redis(talk.redis.address);
    onTestFinished(() => redis.disconnect());
    await expect.poll(() => redis.client('LIST'), { timeout: 30_000 }).toMatch(/cmd=bzpopmin user=perfbot\.worker/);
  });
});
