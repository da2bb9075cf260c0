import { InputError } from '@perfbot/contracts';
import { workerNameSchema } from '@perfbot/contracts/worker';
import { removeRedisUsers } from '@perfbot/queue';
import { spellControls } from '../read/render-reading.js';
import type { Environment } from '../settings/environment.js';
import { withStore } from './server-store.js';

export function addToken(name: string, env: Environment): void {
  const mistake = workerNameSchema.safeParse(name).error?.issues[0]?.message;
  if (mistake) throw new InputError(`A token's name: ${mistake}.`);
  const token = withStore(env, ({ workerTokens }) => workerTokens.add(name, Date.now()));
  if (token === null)
    throw new InputError(`There is a token named ${name} already. Revoke it, or choose another name.`);
  const server = env.PERFBOT_PUBLIC_URL || 'http://THIS-SERVER:3000';
  console.error("Run this on the worker's machine. The token is not shown again.\n");
  console.log(`PERFBOT_SERVER_URL='${server.replaceAll("'", '%27')}' PERFBOT_WORKER_TOKEN=${token} perfbot worker`);
}

export function listTokens(env: Environment): void {
  const lines = withStore(env, ({ workerTokens, workers }) =>
    workerTokens.all().map(({ name, createdAt }) => {
      const users = workers.seenSince(0).filter(({ token }) => token === name);
      const made = new Date(createdAt).toISOString().slice(0, 10);
      return `${name}\tmade on ${made}\t${users.map((worker) => worker.name).join(', ') || 'no worker yet'}`;
    }),
  );
  console.log(lines.join('\n') || 'There are no tokens. Make one with perfbot token add NAME.');
}

export async function revokeToken(name: string, env: Environment): Promise<void> {
  const shutOut = withStore(env, ({ workerTokens, workers }) => {
    const users = workers.seenSince(0).filter(({ token }) => token === name);
    return workerTokens.revoke(name) ? users : null;
  });
  if (shutOut === null)
    throw new InputError(
      spellControls(`There is no token named ${name}. perfbot token list shows those that there are.`),
    );
  console.log(`Revoked ${name}. Its workers stop at their next call.`);
  // The server does this too, but it may be down.
  if (!env.PERFBOT_REDIS_URL || shutOut.length === 0) return;
  await removeRedisUsers(env.PERFBOT_REDIS_URL, shutOut).catch((error: Error) => {
    console.error(`${error.message}\nThe server removes their Redis users as soon as it can.`);
  });
}
