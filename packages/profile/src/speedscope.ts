import { FrameTable } from './frame-table.js';
import { meanStacks, type Recording, totalOf } from './recording.js';

/** One side in speedscope's own format: the mean of its launches, then each launch. Weights are for one operation. */
export function speedscopeFile(name: string, recordings: Recording[]): string {
  const table = new FrameTable();
  const parts = [
    { name, stacks: meanStacks(recordings) },
    ...recordings.map(({ stacks, samples }, index) => ({ name: `Launch ${index + 1}, ${samples} samples`, stacks })),
  ];
  const profiles = parts.map(({ name, stacks }) => ({
    type: 'sampled',
    name,
    unit: 'nanoseconds',
    startValue: 0,
    endValue: totalOf(stacks),
    samples: stacks.map(({ frames }) => frames.map((frame) => table.indexOf(frame))),
    weights: stacks.map(({ ns }) => ns),
  }));
  return JSON.stringify({
    $schema: 'https://www.speedscope.app/file-format-schema.json',
    name,
    exporter: 'perfbot',
    activeProfileIndex: 0,
    shared: { frames: table.frames },
    profiles,
  });
}
