// What a benchmark's first calls return, and do to their input. A timed launch never loads this.
import { tmpdir } from 'node:os';
import type { AnswerOf } from '@perfbot/contracts/launch';
import type { Benchmark } from '../registry.js';
import { sink } from '../sink.js';
import { describeValue } from './describe-value.js';
import { findInputs } from './find-inputs.js';
import { snapshotInputs } from './used-up.js';

const MOST = { calls: 200, milliseconds: 300 };

export async function makeFirstCalls(benchmark: Benchmark, state: unknown, root: string): Promise<AnswerOf<'called'>> {
  const { fn, input, slicer } = benchmark;
  const outputs: (string | null)[] = [];

  async function call(): Promise<void> {
    sink.value = undefined;
    const argument = input ? await input(state) : state;
    const result = slicer
      ? void (await slicer({ type: 'slice', count: 1, empty: false, readsAll: false }))
      : await fn(argument);
    // One that returns nothing may have left its result with its harness, or in its fresh argument.
    const output = [result, sink.value, input && argument].find((value) => value !== undefined);
    outputs.push(output === undefined ? null : describeValue(output, [root, tmpdir()]));
  }

  const findUsedUp = snapshotInputs(input || slicer ? new Map() : findInputs(fn, state));
  const deadline = performance.now() + MOST.milliseconds;
  await call();
  const usedUp = await findUsedUp(async () => fn(state));
  const isFirstApart = (): boolean =>
    outputs.length < 2 || (outputs[0] !== outputs[1] && outputs.at(-1) === outputs[1]);
  while (!usedUp && isFirstApart() && outputs.length < MOST.calls && performance.now() < deadline) await call();
  return { type: 'called', outputs, usedUp };
}
