import { setImmediate as nextTurn } from 'node:timers/promises';
import type { AnswerOf } from '@perfbot/harness';
import { openAccounts } from './accounts.js';
import type { Benchmark } from './registry.js';

const now = process.hrtime.bigint;
const nothing = (): void => {};
const nothingAsync = async (): Promise<void> => {};

/** Resolves with whether any call returned a promise. */
async function loop(fn: Benchmark['fn'], count: number, state: unknown, inputs: unknown[] | null): Promise<boolean> {
  let isAsync = false;
  for (let call = 0; call < count; call++) {
    const result = fn(inputs === null ? state : inputs[call]);
    if (typeof result === 'object' && result !== null && typeof (result as PromiseLike<unknown>).then === 'function') {
      isAsync = true;
      await result;
    }
  }
  return isAsync;
}

/**
 * Shows the loop several functions, so that V8 never inlines one. A benchmark then can't know that its result is
 * dropped, nothing in it is hoisted out of the loop, and it is called exactly as the empty function is.
 */
async function preventInlining(): Promise<void> {
  for (const fn of [nothing, nothingAsync, () => 1, () => ({})]) await loop(fn, 100, null, null);
}

export type Slicer = (count: number, empty: boolean) => Promise<AnswerOf<'timed'>>;

export async function createSlicer({ fn, input }: Benchmark, state: unknown): Promise<Slicer> {
  await preventInlining();
  let isAsync = false;
  return async (count, empty) => {
    const inputs: unknown[] | null = input ? [] : null;
    while (inputs && inputs.length < count) inputs.push(empty ? state : await input?.(state));
    const emptyFn = isAsync ? nothingAsync : nothing;

    const closeAccounts = openAccounts();
    const start = now();
    const sawPromise = await loop(empty ? emptyFn : fn, count, state, inputs);
    // Work that the calls queued without awaiting it is theirs too.
    await nextTurn();
    const wallNs = Number(now() - start);
    const scheduler = closeAccounts();

    isAsync ||= sawPromise;
    return { type: 'timed', operations: count, wallNs, compiling: false, scheduler };
  };
}
