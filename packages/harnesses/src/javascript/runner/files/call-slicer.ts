// Times each call by itself, for a benchmark that has hooks around each call or that reports its own duration.
import type { Reading } from '@perfbot/contracts/launch';
import type { Slicer } from '../registry.js';
import { sink } from '../sink.js';
import { startStopwatch } from '../system/stopwatch.js';

export interface Call {
  fn(): unknown;
  beforeEach?(): unknown;
  afterEach?(): unknown;
}

const nothing = (): void => {};
const nothingAsync = async (): Promise<void> => {};
const noReading = (): Reading => ({ cpuNs: 0, runNs: 0, waitNs: 0, sleeps: 0 });

/** In milliseconds. */
export function overriddenDurationOf(result: unknown): number | undefined {
  const duration = (result as { overriddenDuration?: unknown } | null | undefined)?.overriddenDuration;
  return typeof duration === 'number' && Number.isFinite(duration) && duration >= 0 ? duration : undefined;
}

function addRise(sums: Reading, start: Reading, end: Reading): void {
  for (const key of Object.keys(end) as (keyof Reading)[])
    sums[key] = (sums[key] ?? 0) + Math.max(0, (end[key] ?? 0) - (start[key] ?? 0));
}

export function callSlicer({ fn, beforeEach, afterEach }: Call): Slicer {
  let isAsync = false;
  let isOverridden = false;
  return async (request) => {
    const { count, empty } = request;
    // No cost of ours is part of a duration that the benchmark reports.
    if (empty && isOverridden) return { type: 'timed', operations: count, wallNs: 0 };
    const timed = empty ? (isAsync ? nothingAsync : nothing) : fn;
    const sums = { start: noReading(), end: noReading(), areSums: true, hasRunningChild: false };
    let [wallNs, hasReadings] = [0, false];
    for (let call = 0; call < count; call++) {
      if (!empty) await beforeEach?.();
      const stop = startStopwatch(request);
      let result = timed();
      if (typeof (result as PromiseLike<unknown> | null | undefined)?.then === 'function') {
        isAsync = true;
        result = await result;
      }
      const { wallNs: callNs, readings } = stop();
      const duration = overriddenDurationOf(result);
      isOverridden ||= duration !== undefined;
      sink.value = duration === undefined ? result : undefined;
      wallNs += duration === undefined ? callNs : duration * 1e6;
      if (readings) addRise(sums.end, readings.start, readings.end);
      hasReadings = readings !== undefined;
      sums.hasRunningChild ||= readings?.hasRunningChild ?? false;
      if (!empty) await afterEach?.();
    }
    const readings = hasReadings && !isOverridden ? sums : undefined;
    return { type: 'timed', operations: count, wallNs: Math.max(1, wallNs), readings };
  };
}
