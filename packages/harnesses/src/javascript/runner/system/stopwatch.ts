// It does as little as it can: V8 would optimise busy code of ours on a background thread, and that would be charged to
// the benchmark.
import { closeSync, openSync, readdirSync, readSync } from 'node:fs';
import type { AnswerOf, Reading, RequestOf } from '@perfbot/contracts/launch';
import type { Meter } from '../profiling/meter.js';

/** Only a profiled launch has one. */
export const profiling: { meter?: Meter } = {};

/** On Linux, V8's profiler and `hrtime` read one clock. Elsewhere they may count from different moments. */
export const SHARES_PROFILER_CLOCK = process.platform === 'linux';

const { resourceUsage, pid } = process;
const now = process.hrtime.bigint;
const buffer = Buffer.alloc(1024);
const descriptors = new Map<string, number>();

/** A file of /proc, kept open. Empty when it is not there, as after its thread has ended. */
function read(path: string): string {
  let descriptor = descriptors.get(path);
  try {
    descriptor ??= openSync(path, 'r');
    descriptors.set(path, descriptor);
    return buffer.toString('latin1', 0, readSync(descriptor, buffer, 0, buffer.length, 0));
  } catch {
    if (descriptor !== undefined) closeSync(descriptor);
    descriptors.delete(path);
    return '';
  }
}

const schedstatOf = (thread: string | number): string => `/proc/self/task/${thread}/schedstat`;
const OWN_SCHEDSTAT = schedstatOf(pid);
const hasSchedstat = process.platform === 'linux' && read(OWN_SCHEDSTAT) !== '';

export function takeReading(): Reading | undefined {
  if (!hasSchedstat) return undefined;
  // First, because asking for the usage brings the running thread's line in schedstat up to date.
  const { userCPUTime, systemCPUTime, voluntaryContextSwitches: sleeps } = resourceUsage();
  const [runNs = 0, waitNs = 0] = read(OWN_SCHEDSTAT).split(' ').map(Number);
  return { cpuNs: (userCPUTime + systemCPUTime) * 1000, runNs, waitNs, sleeps };
}

function readCostly(schedstats: string[]): Partial<Reading> {
  let othersWaitNs = 0;
  for (const path of schedstats) if (path !== OWN_SCHEDSTAT) othersWaitNs += Number(read(path).split(' ')[1] ?? 0);
  const stat = read('/proc/self/stat');
  return { othersWaitNs, childFaults: Number(stat.slice(stat.lastIndexOf(')')).split(' ')[9] ?? 0) };
}

/** Starts timing a slice's calls, and returns the function that stops. */
export function startStopwatch(request: RequestOf<'slice'>, beforeSetUp?: Reading): () => AnswerOf<'timed'> {
  const threads = request.readsAll && hasSchedstat ? readdirSync('/proc/self/task').map(schedstatOf) : null;
  const costly = threads && readCostly(threads);
  const start = takeReading();
  // Inside the readings, whose cost would swamp a profile's counters where each call is timed alone.
  const closeMeter = profiling.meter?.open(request);
  const startedAt = now();
  return () => {
    const wallNs = Number(now() - startedAt);
    closeMeter?.();
    const end = takeReading();
    const readings: AnswerOf<'timed'>['readings'] = start && end && { start, end, beforeSetUp };
    if (readings && threads) {
      readings.start = { ...readings.start, ...costly };
      readings.end = { ...readings.end, ...readCostly(threads) };
      readings.hasRunningChild = read(`/proc/self/task/${pid}/children`) !== '';
    }
    return { type: 'timed', operations: request.count, wallNs, readings };
  };
}
