import { rm } from 'node:fs/promises';

/** Ends what a machine's first process has left running, and removes its folder. */
export async function discard({ pid }, home) {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // Nothing was left.
  }
  await rm(home, { recursive: true, force: true, maxRetries: 10 });
}
