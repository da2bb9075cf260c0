import { spawn } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InProcessQueue } from './in-process-queue.js';
import type { JobQueue } from './job-queue.js';
import { connectRedisQueue } from './redis-queue.js';

// The shell ends Redis when its input closes, which happens even when this process is killed outright.
const SUPERVISOR = `
  command -v redis-server >/dev/null || exit
  exec 3<&0
  redis-server --port 0 --unixsocket "$1/redis.sock" --dir "$1" --save '' --maxmemory-policy noeviction &
  redis=$!
  (read -r _ <&3; kill "$redis") >/dev/null 2>&1 &
  wait "$redis"
  rm -rf "$1"
`;

/** A private Redis where `redis-server` is installed and starts, and otherwise a queue in this process. */
export async function startEmbeddedQueue(onError: (error: Error) => void): Promise<JobQueue> {
  // Not under the data folder, because the path of a socket must be short.
  const dir = await mkdtemp(join(tmpdir(), 'perfbot-redis-'));
  const supervisor = spawn('sh', ['-c', SUPERVISOR, 'sh', dir], { stdio: ['pipe', 'pipe', 'ignore'], detached: true });
  const ended = new Promise<false>((resolve) => {
    supervisor.on('exit', () => resolve(false)).on('error', () => resolve(false));
  });
  const ready = new Promise<true>((resolve) => {
    supervisor.stdout.on('data', (text) => /ready to accept connections/i.test(String(text)) && resolve(true));
  });
  const stop = async (): Promise<void> => {
    supervisor.stdin.destroy();
    await ended;
    await rm(dir, { recursive: true, force: true });
  };

  if (!(await Promise.race([ready, ended]))) {
    await stop();
    return new InProcessQueue();
  }
  const queue = await connectRedisQueue(join(dir, 'redis.sock'), onError).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  const disconnect = queue.close.bind(queue);
  // No other process is told of its socket.
  const admit = async (): Promise<null> => null;
  return Object.assign(queue, {
    description: 'a private redis-server',
    admit,
    close: () => disconnect().finally(stop),
  });
}
