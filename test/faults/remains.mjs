// What the server's database and its Redis hold just now.
import { join } from 'node:path';
import { openStore } from '@perfbot/server/store';
import { Redis } from 'ioredis';

export function inDatabase({ serverDisk }, read) {
  const store = openStore(join(serverDisk, 'perfbot.db'));
  try {
    return read(store);
  } finally {
    store.close();
  }
}

export function isAtRest(fleet) {
  return inDatabase(
    fleet,
    ({ deliveries, jobs, messages }) =>
      deliveries.countPending() + jobs.unfinished().length + messages.countPending() === 0,
  );
}

/** Its keys, and the users that have been added to it. */
export async function inRedis({ server }) {
  const redis = new Redis(server.env.PERFBOT_REDIS_URL);
  const [keys, users] = await Promise.all([redis.keys('*'), redis.acl('USERS')]).finally(() => redis.disconnect());
  return [...keys, ...users.filter((name) => name !== 'default')];
}
