import { once } from 'node:events';
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { IS_WINDOWS, SYSTEM } from './system.js';

const RETRY_MS = 100;
/** Locks a file as it is opened. Node has no name for it. */
const O_EXLOCK = IS_WINDOWS ? 0x10000000 : 0x20;
/** Windows has no such folder for all users. */
const SHARED_FOLDER = IS_WINDOWS ? tmpdir() : '/tmp';

interface Lock {
  close(): unknown;
}

/**
 * Waits until no other process of this machine measures on these cores, and returns the function that frees them.
 * Where nothing can be pinned, one lock stands for all cores. The kernel frees a lock when its holder dies.
 */
export async function lockCores(cores: number[], signal: AbortSignal, onWait: () => void): Promise<() => void> {
  const held: Lock[] = [];
  const release = (): void => {
    for (const lock of held) lock.close();
  };
  let hasWaited = false;
  try {
    // In rising order, so that two waiters can't each hold what the other needs.
    for (const core of SYSTEM === 'Linux' ? cores.toSorted((a, b) => a - b) : ['all']) {
      const name = `perfbot-core-${core}`;
      let lock = await tryLock(name);
      for (; !lock; lock = await tryLock(name)) {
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

async function tryLock(name: string): Promise<Lock | null> {
  try {
    const { O_RDONLY, O_CREAT, O_NONBLOCK = 0 } = constants;
    if (SYSTEM !== 'Linux')
      return await open(join(SHARED_FOLDER, `${name}.lock`), O_RDONLY | O_CREAT | O_NONBLOCK | O_EXLOCK);
    // An abstract socket.
    const lock = createServer((socket) => socket.destroy()).listen(`\0${name}`);
    await once(lock, 'listening');
    return lock;
  } catch (error) {
    if (['EADDRINUSE', 'EAGAIN', 'EBUSY'].includes((error as NodeJS.ErrnoException).code ?? '')) return null;
    throw error;
  }
}
