import type { MessagePort } from 'node:worker_threads';
import { Tinypool } from 'tinypool';
import type * as thread from './thread.js';

type Work = typeof thread;

/** More than one, so that a slow file holds up nobody else's. */
const MAX_THREADS = 4;
const IDLE_MS = 60_000;

/** Idle threads don't keep the process alive. */
let pool: Tinypool | undefined;

/** Calls a function of `thread.ts`, while the server goes on answering. */
export function inThread<Name extends keyof Work>(
  name: Name,
  input: Parameters<Work[Name]>[0],
  transferList: MessagePort[] = [],
): Promise<Awaited<ReturnType<Work[Name]>>> {
  pool ??= new Tinypool({
    // A thread can't run TypeScript, so this leads to the built file from the source too.
    filename: new URL('../../dist/parsing/thread.js', import.meta.url).href,
    minThreads: 1,
    maxThreads: MAX_THREADS,
    idleTimeout: IDLE_MS,
  });
  return pool.run(input, { name, transferList });
}
