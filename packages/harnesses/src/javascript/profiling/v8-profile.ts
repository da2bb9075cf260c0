import { type Frame, frameOf, type StackSample } from '@perfbot/contracts';
import { z } from 'zod';
import type { StackSampler } from '../../harness.js';

const profileSchema = z.object({
  nodes: z.array(
    z.object({
      id: z.number(),
      callFrame: z.object({ functionName: z.string(), url: z.string() }),
      children: z.array(z.number()).default([]),
    }),
  ),
  startTime: z.number(),
  samples: z.array(z.number()),
  timeDeltas: z.array(z.number()),
});

/** What the harness puts in place of its own files' addresses: the code that calls the benchmark, and all the rest. */
const [CALLER, BOOKKEEPING] = ['perfbot:caller', 'perfbot:bookkeeping'];
/** V8 records no more than 255. */
const MAX_DEPTH = 300;

/** The benchmark's part of each stack in a `.cpuprofile`. Samples of the harness alone are left out. */
export function readV8Profile(json: unknown): StackSample[] {
  const parsed = profileSchema.safeParse(json);
  if (!parsed.success) throw new Error("V8's profile is malformed.");
  const { nodes, startTime, samples, timeDeltas } = parsed.data;
  const callers = new Map(nodes.flatMap((node) => node.children.map((child) => [child, node] as const)));
  const byId = new Map(nodes.map((node) => [node.id, node]));

  const stackOf = (id: number): Frame[] => {
    const frames: Frame[] = [];
    // The root has no caller, and is no function.
    for (let node = byId.get(id); node && callers.has(node.id); node = callers.get(node.id)) {
      if (frames.length === MAX_DEPTH) break;
      frames.push(frameOf(node.callFrame.functionName || '(anonymous)', node.callFrame.url));
    }
    return benchmarkPart(frames.reverse());
  };
  const stacks = new Map([...new Set(samples)].map((id) => [id, stackOf(id)]));
  let microseconds = startTime;
  return samples.flatMap((id, index) => {
    microseconds += timeDeltas[index] ?? 0;
    const frames = stacks.get(id) ?? [];
    return frames.length > 0 ? [{ frames, atNs: microseconds * 1000 }] : [];
  });
}

function benchmarkPart(frames: Frame[]): Frame[] {
  const isOwn = ({ file }: Frame): boolean => file === CALLER || file === BOOKKEEPING;
  if (frames.findLast(isOwn)?.file === BOOKKEEPING) return [];
  return frames.slice(frames.findIndex(isOwn) + 1).filter((frame) => !isOwn(frame));
}

/** The runner ends each slice with a turn of the event loop, in which Node's timers run with no frame of ours above them. */
function isRunnersTurn({ frames }: StackSample): boolean {
  const [first] = frames;
  const isTurn =
    first?.name === 'processImmediate' || (first?.name === 'setImmediate' && first.file === 'node:timers/promises');
  return isTurn && frames.every(({ file }) => file === '' || file.startsWith('node:'));
}

export const v8Sampler: StackSampler = {
  name: 'v8',
  metersAllocations: true,
  // V8 books much of an inlined function's time to its caller, so only the smallest are still inlined.
  wrap: ({ command, env }) => ({ command: command.toSpliced(1, 0, '--max-inlined-bytecode-size=27'), env }),
  read: async ({ profiled }) => readV8Profile(profiled?.cpuProfile).filter((sample) => !isRunnersTurn(sample)),
};
