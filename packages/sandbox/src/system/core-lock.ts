import { once } from 'node:events';
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { SYSTEM } from './system.js';

const RETRY_MS = 100;
/** Has macOS lock a file as it opens it. Node has no name for it. */
const O_EXLOCK = 0x20;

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
    if (SYSTEM === 'macOS')
      return await open(`/tmp/${name}.lock`, constants.O_RDONLY | constants.O_CREAT | constants.O_NONBLOCK | O_EXLOCK);
    // An abstract socket, or a named pipe.
    const lock = createServer((socket) => socket.destroy());
    await once(lock.listen(SYSTEM === 'Linux' ? `\0${name}` : `\\\\.\\pipe\\${name}`), 'listening');
    return lock;
  } catch (error) {
    if (['EADDRINUSE', 'EAGAIN'].includes((error as NodeJS.ErrnoException).code ?? '')) return null;
    throw error;
  }
}
