import type { Frame, StackSample } from '@perfbot/contracts';
import { sum } from '@perfbot/stats';

export type Window = [startNs: number, endNs: number];

export interface Stack {
  frames: Frame[];
  /** For one operation. */
  ns: number;
}

/** The profile of one launch. */
export interface Recording {
  stacks: Stack[];
  samples: number;
}

const MAX_DEPTH = 256;

export const keyOf = ({ name, file }: Frame): string => `${name}\0${file}`;
export const totalOf = (stacks: Stack[]): number => sum(stacks.map(({ ns }) => ns));

/** The windows are in order, and don't overlap. */
export function within(samples: StackSample[], windows: Window[]): StackSample[] {
  let next = 0;
  return samples
    .toSorted((a, b) => a.atNs - b.atNs)
    .filter(({ atNs }) => {
      while (atNs > (windows[next]?.[1] ?? Infinity)) next++;
      return atNs >= (windows[next]?.[0] ?? Infinity);
    });
}

export function mergeStacks(stacks: Stack[]): Stack[] {
  const merged = new Map<string, Stack>();
  for (const { frames, ns } of stacks) {
    const key = frames.map(keyOf).join('\0');
    merged.set(key, { frames, ns: ns + (merged.get(key)?.ns ?? 0) });
  }
  return [...merged.values()];
}

/** Shares the time of one operation among the samples. A stack that is too deep keeps its innermost frames. */
export function recordingOf(samples: StackSample[], operationNs: number): Recording {
  const ns = operationNs / samples.length;
  const stacks = mergeStacks(samples.map(({ frames }) => ({ frames: frames.slice(-MAX_DEPTH), ns })));
  return { stacks, samples: samples.length };
}

export function scaledTo({ stacks, samples }: Recording, operationNs: number): Recording {
  const factor = operationNs / totalOf(stacks);
  return { samples, stacks: stacks.map(({ frames, ns }) => ({ frames, ns: ns * factor })) };
}

/** Gives a share of the time to what the profiler can't sample, which would otherwise be spread over all that it can. */
export function withUnseen(recording: Recording, name: string, share: number): Recording {
  if (!(share > 0)) return recording;
  const total = totalOf(recording.stacks);
  const { stacks, samples } = scaledTo(recording, total * (1 - Math.min(1, share)));
  return { samples, stacks: [...stacks, { frames: [{ name, file: '' }], ns: total * Math.min(1, share) }] };
}

/** The mean of a side's launches. */
export function meanStacks(recordings: Recording[]): Stack[] {
  return mergeStacks(
    recordings.flatMap(({ stacks }) => stacks.map(({ frames, ns }) => ({ frames, ns: ns / recordings.length }))),
  );
}
