import { setTimeout as sleep } from 'node:timers/promises';

/** A file with no top-level await, as in CommonJS, may go on from a callback. */
export async function whileBusy(isDone: () => boolean): Promise<void> {
  while (!isDone() && process.getActiveResourcesInfo().some((kind) => !/^(Pipe|TTY)/.test(kind))) await sleep(5);
}
