import type { Frame, StackSample } from '@perfbot/contracts';
import { CodeMap } from '../../common/code-map.js';
import { methodFrame } from './frames.js';
import { readNettrace, type TraceEvent } from './nettrace.js';

const SAMPLES = 'Microsoft-DotNETCore-SampleProfiler';
/** At its end, a trace lists every method and module. */
const RUNDOWN = { provider: 'Microsoft-Windows-DotNETRuntimeRundown', method: 144, module: 154 };
const IN_MANAGED_CODE = 2;
/** Where a thread stops to be sampled, which is no part of its work. */
const POLL = /^System\.Threading\.Thread\..*PollGC/;

interface ThreadSample extends StackSample {
  thread: number;
  isRunning: boolean;
}

/** The stacks of a `.nettrace` file. Throws a RangeError for a broken one. */
export function readEventPipe(bytes: Buffer): StackSample[] {
  const { processId, events } = readNettrace(bytes);
  const code = codeMapOf(events.filter(({ provider }) => provider === RUNDOWN.provider));
  // A caller's address is that of the instruction after its call.
  const framesOf = (stack: number[]): Frame[] =>
    stack.flatMap((address, depth) => code.find(depth === 0 ? address : address - 1) ?? []).reverse();

  const samples = events
    .filter(({ provider }) => provider === SAMPLES)
    .map(({ thread, atNs, stack, payload }): ThreadSample => {
      const all = framesOf(stack);
      const frames = all.filter(({ name }) => !POLL.test(name));
      return { thread, atNs, frames, isRunning: payload.whole(4) === IN_MANAGED_CODE || frames.length < all.length };
    })
    .filter(({ frames }) => frames.length > 0);

  // Only on Linux does it have the process's id. It is also the first to run any code.
  const main = samples.some(({ thread }) => thread === processId) ? processId : samples[0]?.thread;
  // Every thread is sampled, busy or not. One in native code or a wait counts only if it is the main one, and no other runs.
  return roundsOf(samples).flatMap((round) => {
    const running = round.filter(({ isRunning }) => isRunning);
    return running.length > 0 ? running : round.filter(({ thread }) => thread === main);
  });
}

function roundsOf(samples: ThreadSample[]): ThreadSample[][] {
  const rounds: Map<number, ThreadSample>[] = [];
  for (const sample of samples) {
    if (rounds.at(-1)?.has(sample.thread) ?? true) rounds.push(new Map());
    rounds.at(-1)?.set(sample.thread, sample);
  }
  return rounds.map((round) => [...round.values()]);
}

function codeMapOf(rundown: TraceEvent[]): CodeMap {
  const assemblies = new Map<number, string>();
  for (const { payload } of rundown.filter(({ id }) => id === RUNDOWN.module)) {
    const module = payload.whole(8);
    payload.bytes(16);
    const path = payload.text();
    assemblies.set(module, path.replace(/^.*[\\/]|\.dll$/g, ''));
  }
  return new CodeMap(
    rundown
      .filter(({ id }) => id === RUNDOWN.method)
      .map(({ payload }) => {
        payload.bytes(8);
        const [module, start, size] = [payload.whole(8), payload.whole(8), payload.whole(4)];
        payload.bytes(8);
        return { start, size, frame: methodFrame(payload.text(), payload.text(), assemblies.get(module) ?? '') };
      }),
  );
}
