import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Benchmark, Slicer } from './registry.js';
import { startStopwatch, takeReading } from './system/stopwatch.js';

const NativePromise = Promise;
const nothing = (): void => {};
const nothingAsync = async (): Promise<void> => {};

/** Resolves with whether any call returned a promise. */
async function loop(fn: Benchmark['fn'], count: number, state: unknown, inputs: unknown[] | null): Promise<boolean> {
  let isAsync = false;
  for (let call = 0; call < count; call++) {
    const result = fn(inputs === null ? state : inputs[call]);
    if (result instanceof NativePromise) {
      isAsync = true;
      await result;
    }
  }
  return isAsync;
}

/**
 * Shows the loop several functions, so that V8 never inlines one. A benchmark then can't know that its result is
 * dropped, nothing in it is hoisted out of the loop, and it is called exactly as the empty function is.
 * It also runs until V8 optimises the loop, which would otherwise happen in the middle of measuring.
 */
async function trainLoop(): Promise<void> {
  const inputs = Array.from({ length: 10 }, () => ({}));
  for (let round = 0; round < 60; round++) {
    await loop(nothingAsync, inputs.length, null, inputs);
    for (const fn of [nothing, () => round]) await loop(fn, 100, null, null);
  }
}

function isForeignPromise(value: unknown): boolean {
  return !(value instanceof NativePromise) && typeof (value as PromiseLike<unknown> | null)?.then === 'function';
}

/** Timers and requests that the calls left behind. An empty slice that ran them would pass them off as our own cost. */
const hasWorkPending = (): boolean =>
  process.getActiveResourcesInfo?.().some((kind) => kind !== 'PipeWrap' && kind !== 'TTYWrap') ?? false;

export async function createSlicer({ fn, input, beforeSlice }: Benchmark, state: unknown): Promise<Slicer> {
  await trainLoop();
  let isAsync = false;
  // Looking for `then` on every result would slow the loop, so the first call decides.
  let timed: Benchmark['fn'] = (argument) => {
    const result = fn(argument);
    timed = isForeignPromise(result) ? (next) => NativePromise.resolve(fn(next)) : fn;
    return timed === fn ? result : NativePromise.resolve(result);
  };

  async function makeInputs(count: number, empty: boolean): Promise<unknown[]> {
    const inputs: unknown[] = [];
    while (inputs.length < count) inputs.push(empty ? state : await input?.(state));
    return inputs;
  }

  return async (request) => {
    const { count, empty } = request;
    const beforeSetUp = (input || beforeSlice) && takeReading();
    if (beforeSlice && !empty) {
      const next = beforeSlice(count);
      if (timed === fn) timed = next;
      fn = next;
    }
    const inputs = input ? await makeInputs(count, empty) : null;
    const emptyFn = isAsync ? nothingAsync : nothing;
    const takesTurn = !empty || !hasWorkPending();

    const stop = startStopwatch(request, beforeSetUp);
    const sawPromise = await loop(empty ? emptyFn : timed, count, state, inputs);
    // Work that the calls queued without awaiting it is theirs too.
    if (takesTurn) await nextTurn();
    const answer = stop();

    isAsync ||= sawPromise;
    return answer;
  };
}
