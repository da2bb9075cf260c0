import type { Collection } from './find-inputs.js';

/** A pool that shrinks is refilled sooner or later, so a shrinking input is checked for this long. */
const DRAIN_MS = 100;
const MAX_COPIED = 2 ** 24;

type List = unknown[] | Uint8Array;

const isList = (input: Collection): input is List => 'length' in input;
const sizeOf = (input: Collection): number => (isList(input) ? input.length : input.size);
const copyOf = (input: Collection): List =>
  Array.isArray(input) ? [...input] : isList(input) ? Uint8Array.prototype.slice.call(input) : [];

/** Remembers the inputs before the first call. The function that it returns is for after it, and makes more calls. */
export function snapshotInputs(
  inputs: Map<Collection, string>,
): (call: () => Promise<unknown>) => Promise<string | null> {
  const snapshots = [...inputs]
    .filter(([input]) => sizeOf(input) > 0 && sizeOf(input) <= MAX_COPIED)
    .map(([input, name]) => ({ input, name, size: sizeOf(input), before: copyOf(input) }));

  return async (call) => {
    const shrunk = snapshots.find(({ input, size }) => sizeOf(input) < size);
    const rewritten = snapshots.flatMap(({ input, name, before }) => {
      const indexes = isList(input) && input.length === before.length ? changedIndexes(before, input) : [];
      // What held one value throughout was room for a result.
      const heldData = indexes.some((index) => !Object.is(before[index], before[indexes[0] ?? 0]));
      return heldData ? [{ input: input as List, name, indexes, after: copyOf(input) }] : [];
    });
    if (shrunk && (await staysDrained(shrunk.input, call))) return shrunk.name;
    if (rewritten.length === 0) return null;

    await call();
    const stable = rewritten.filter(({ input, after }) => changedIndexes(after, input).length === 0);
    if (stable.length === 0) return null;
    // A call that first copies its input from elsewhere puts right what is spoilt here.
    for (const { input, indexes, after } of stable) {
      const other = indexes.find((index) => !Object.is(after[index], after[indexes[0] ?? 0]));
      if (other !== undefined) (input as unknown[])[other] = after[indexes[0] ?? 0];
    }
    await call();
    return stable.find(({ input, after }) => changedIndexes(after, input).length > 0)?.name ?? null;
  };
}

function changedIndexes(before: List, after: List): number[] {
  const indexes: number[] = [];
  for (let index = 0; index < Math.max(before.length, after.length); index++)
    if (!Object.is(before[index], after[index])) indexes.push(index);
  return indexes;
}

async function staysDrained(input: Collection, call: () => Promise<unknown>): Promise<boolean> {
  const deadline = performance.now() + DRAIN_MS;
  for (;;) {
    const size = sizeOf(input);
    await call();
    if (sizeOf(input) > size) return false;
    if (sizeOf(input) === size || performance.now() > deadline) return true;
  }
}
