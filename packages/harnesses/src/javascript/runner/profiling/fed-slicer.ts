import { edges } from '../edges.js';
import type { Benchmark, Slicer } from '../registry.js';
import { createSlicer } from '../slices.js';

/** The usual slicer between the edges of a stretch. The inputs are made here, so that they stay outside of it. */
export async function createFedSlicer({ fn, input, params }: Benchmark, state: unknown): Promise<Slicer> {
  const inputs: unknown[] = [];
  let next = 0;
  const slice = await createSlicer({ params, fn: input ? () => fn(inputs[next++]) : fn }, state);
  return async (count, empty) => {
    [inputs.length, next] = [0, 0];
    while (input && !empty && inputs.length < count) inputs.push(await input(state));
    edges.open();
    const timed = await slice(count, empty);
    edges.close();
    return timed;
  };
}
