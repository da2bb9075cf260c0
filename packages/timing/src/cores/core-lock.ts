import { once } from 'node:events';
import { createServer, type Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const RETRY_MS = 100;

/**
 * Waits until no other process of this machine measures on these cores, and returns the function that frees them.
 * Each lock is an abstract socket, which the kernel frees when its holder dies.
 */
export async function lockCores(cores: number[], signal: AbortSignal, onWait: () => void): Promise<() => void> {
  const held: Server[] = [];
  const release = (): void => {
    for (const lock of held) lock.close();
  };
  let hasWaited = false;
  try {
    // In rising order, so that two waiters can't each hold what the other needs.
    for (const core of cores.toSorted((a, b) => a - b)) {
      let lock = await tryLock(core);
      for (; !lock; lock = await tryLock(core)) {
        if (!hasWaited) onWait();
        hasWaited = true;
        await sleep(RETRY_MS, undefined, { signal });
      }
      held.push(lock);
    }
  } catch (error) {
    release();
    throw error;
  }
  return release;
}

async function tryLock(core: number): Promise<Server | null> {
  const lock = createServer((socket) => socket.destroy()).listen(`\0perfbot-core-${core}`);
  try {
    await once(lock, 'listening');
    return lock;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return null;
    throw error;
  }
}
