import { median } from './summary.js';

interface Timed {
  operations: number;
  costNs: number;
}

/**
 * The harness's cost for one of a side's operations, from a pair's empty slices. Sides with slices of one size get one
 * figure, so that it can't favour either. Part of the cost is by the slice, so slices of another size don't count.
 */
export function overheadFor(own: Timed[], ofPair: Timed[]): number {
  const alike = ofPair.filter(({ operations }) => operations === own[0]?.operations);
  return alike.length > 0 ? median(alike.map(({ costNs, operations }) => costNs / operations)) : 0;
}
