import type { Range } from '../../store/index.js';

/** Numbers a branch's commits from 0, closing the gap between the positions of imported ones and of git's. */
export class CommitAxis {
  readonly length: number;

  constructor(private readonly stretches: Range[]) {
    this.length = stretches.reduce((total, [from, to]) => total + to - from + 1, 0);
  }

  indexOf(position: number): number {
    return this.stretches.reduce((index, [from, to]) => index + Math.max(0, Math.min(position, to + 1) - from), 0);
  }

  positionOf(index: number): number {
    let rest = index;
    for (const [from, to] of this.stretches) {
      if (from + rest <= to) return from + rest;
      rest -= to - from + 1;
    }
    return this.stretches.at(-1)?.[1] ?? 0;
  }

  range(from: number, to: number): Range {
    return [this.positionOf(from), this.positionOf(to)];
  }
}
