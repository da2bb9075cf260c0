import type { Frame } from '@perfbot/contracts';

export interface CodeRange {
  start: number;
  size: number;
  frame: Frame;
}

/** Finds the function that holds an address. */
export class CodeMap {
  readonly #ranges: CodeRange[];

  constructor(ranges: CodeRange[]) {
    this.#ranges = ranges.toSorted((a, b) => a.start - b.start);
  }

  find(address: number): Frame | null {
    let [low, high] = [0, this.#ranges.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#ranges[middle]?.start ?? 0) <= address) low = middle + 1;
      else high = middle;
    }
    const range = this.#ranges[low - 1];
    return range && address < range.start + range.size ? range.frame : null;
  }
}
