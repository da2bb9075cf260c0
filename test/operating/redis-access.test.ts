import { once } from 'node:events';
import { join } from 'node:path';
import { openStore } from '@perfbot/server/store';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { commandEnvironment } from '../support/command.js';
import { startConversation } from '../support/conversation.js';
import { manualWorker } from '../support/manual-worker.js';
import { perfbot } from '../support/processes.js';
import { command, QUICK } from '../support/sample-library.js';
import { hasRedis, REDIS_PASSWORD } from '../support/services.js';

const as = 'maintainer';
const PATIENCE = { timeout: 30_000 };

function client(address) {
  const redis = new Redis(address, { enableReadyCheck: false, retryStrategy: null }).on('error', () => {});
  onTestFinished(() => redis.disconnect());
  return redis;
}

const ask = (talk, words = '') => talk.repository.openIssue({ as, title: 'Fast?', body: command(words, QUICK) });

describe.skipIf(!hasRedis)("a worker's access to Redis", () => {
  async function joined(db = 0) {
    const talk = await startConversation({ workers: [], withRedis: true, server: null });
    const address = `${talk.redis.address}&db=${db}`;
    await talk.startServer({ redis: address });
    const onServer = (args, env = {}) =>
      perfbot(args, commandEnvironment({ PERFBOT_DATA_DIR: join(talk.dir, 'server'), ...env }));
    const [token] = /pbw_\S+/.exec((await onServer(['token', 'add', 'pool'])).stdout);
    const worker = manualWorker(talk, 'one', token);
    expect(await worker.status('/queue')).toBe(410);
    await worker.register();
    return { talk, address, onServer, worker, access: await worker.ask('/queue') };
  }

  test.each([0, 3])('reaches only its own queue, in database %i', async (db) => {
    const { talk, worker, access } = await joined(db);
    expect(access.redis).not.toContain(REDIS_PASSWORD);
    const redis = client(access.redis);
    await talk.expectStatus(await ask(talk));
    expect((await redis.bzpopmin(access.key, 30))[0]).toBe(access.key);
    expect(await worker.ask('/offers')).toEqual({ jobIds: [1] });

    for (const words of [
      `bzpopmin ${access.key.replace(':one:', ':two:')} 1`,
      `set ${access.key} 1`,
      ...['keys *', 'scan 0', 'randomkey', 'flushall', 'flushdb', 'script flush', 'eval return 0', 'select 5'],
      ...['publish news 1', 'psubscribe *', 'client list', 'acl list', 'config get *', 'info'],
    ]) {
      await expect(redis.call(...words.split(' ')), words).rejects.toThrow('NOPERM');
    }
  });

  test.each(['is running', 'is down', 'has given its name to another'])('ends when the server %s', async (how) => {
    const { talk, address, onServer, access } = await joined();
    const redis = client(access.redis);
    await once(redis, 'ready');
    const closed = expect(redis.bzpopmin(access.key, 30)).rejects.toThrow('closed');
    if (how === 'is down') await talk.stopServer();
    if (how.includes('name')) {
      await talk.stopServer();
      await talk.startServer({ lostSeconds: 0.001 });
      await manualWorker(talk, 'one').register();
      await talk.stopServer();
      await talk.startServer();
    } else await onServer(['token', 'revoke', 'pool'], how === 'is down' ? { PERFBOT_REDIS_URL: address } : {});
    await closed;
    expect((await once(client(access.redis), 'error'))[0].message).toContain('WRONGPASS');
  });

  test.each([
    ['has no password', []],
    ['has no ACL command', ['--requirepass', REDIS_PASSWORD, '--rename-command', 'ACL', '']],
    ['only lists its users', ['--user', 'default', 'on', `>${REDIS_PASSWORD}`, '~*', '+@all', '-acl|setuser']],
  ])('is none where Redis %s, and jobs still run', async (_, withRedis) => {
    const talk = await startConversation({ withRedis });
    await talk.expectQuickRun(await ask(talk));
    const worker = manualWorker(talk, 'curious');
    await worker.register();
    expect(await worker.ask('/queue')).toEqual({ redis: null });
  });

  test('leaves nothing behind of workers for one job, whether they leave or vanish', async () => {
    const talk = await startConversation({ workers: [], withRedis: true, server: { lostSeconds: 3 } });
    const redis = client(talk.redis.address);
    await redis.mset('perfbot:of-an-earlier-release:meta', 1, 'of-another-program', 1);
    const store = openStore(join(talk.dir, 'server/perfbot.db'));
    onTestFinished(store.close);
    const vanishing = manualWorker(talk, 'vanishing');
    await vanishing.register({ isEphemeral: true });
    expect((await vanishing.ask('/queue')).redis).toContain('vanishing');
    const first = await ask(talk);
    await vanishing.claim(1);

    const { stopped } = await talk.startWorker({ name: 'first', tags: ['big'], once: true });
    await talk.expectQuickRun(first);
    await stopped;
    const left = async () => [await redis.keys('*'), await redis.acl('USERS'), store.workers.seenSince(0)];
    await expect.poll(left, PATIENCE).toEqual([['of-another-program'], ['default'], []]);
    await talk.expectStatus(await ask(talk, '-big'), 'Waiting');
  });
});
