// Lets several pairs be measured at once, each on a core of its own.
import { setImmediate as nextTurn } from 'node:timers/promises';

/** Hands out cores. The earliest benchmark that wants one gets it, so that verdicts come one after another. */
export class CorePool {
  readonly #free: number[];
  readonly #waiting: { rank: number; take(core: number): void }[] = [];
  #onFreed = (): void => {};

  constructor(cores: number[]) {
    this.#free = [...cores];
  }

  async use<Value>(rank: number, work: (core: number) => Promise<Value>): Promise<Value> {
    const core = this.#free.pop() ?? (await new Promise<number>((take) => this.#waiting.push({ rank, take })));
    try {
      return await work(core);
    } finally {
      const next = this.#waiting.sort((a, b) => a.rank - b.rank).shift();
      if (next) next.take(core);
      else this.#free.push(core);
      this.#onFreed();
    }
  }

  /** Resolves once there is a core that no benchmark under way wants. It serves one caller at a time. */
  async spare(): Promise<void> {
    // Whoever has just left a core may be about to ask for the next.
    for (await nextTurn(); this.#free.length === 0; await nextTurn())
      await new Promise<void>((resolve) => {
        this.#onFreed = resolve;
      });
  }
}
