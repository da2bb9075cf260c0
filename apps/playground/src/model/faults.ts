import type { Fault } from '../types.js';

/** The failures that `failNext` has asked for and that have not happened yet. */
export class Faults {
  private readonly waiting: { fault: Fault; left: number }[] = [];

  add(fault: Fault): void {
    this.waiting.push({ fault, left: fault.times ?? 1 });
  }

  take(method: string, path: string): Fault | undefined {
    const entry = this.waiting.find(({ fault, left }) => {
      const pathMatches = typeof fault.path === 'string' ? fault.path === path : path.search(fault.path) >= 0;
      return left > 0 && pathMatches && (fault.method ?? method).toUpperCase() === method;
    });
    if (entry) entry.left -= 1;
    return entry?.fault;
  }
}
