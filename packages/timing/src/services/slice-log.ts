import { type LoadSlice, sliceOf } from './load-slice.js';
import type { AnswerOf, Load, Reading } from './protocol.js';
import { type ReadLoad, withEvenTicks } from './reaped.js';
import type { Server } from './server.js';

/** Puts a running server under load. A slice joins `slices` when the next one begins, or at the end. */
export class SliceLog {
  slices: LoadSlice[] = [];
  readonly #loads: ReadLoad[] = [];
  #open: AnswerOf<'load'> | null = null;

  constructor(readonly server: Server) {}

  get isBehind(): boolean {
    return this.#open?.isBehind ?? false;
  }

  async add(load: Load): Promise<void> {
    const answer = await this.server.load(load);
    this.#close(answer.before);
    this.#open = answer;
  }

  async end(): Promise<AnswerOf<'usage'>> {
    const usage = await this.server.usage();
    this.#close(usage.reading);
    this.slices = withEvenTicks(this.#loads).map((load) => this.#sliceOf(load));
    return usage;
  }

  #close(next: Reading): void {
    if (!this.#open) return;
    const load = { answer: this.#open, next };
    this.#loads.push(load);
    this.slices.push(this.#sliceOf(load));
    this.#open = null;
  }

  #sliceOf({ answer, next }: ReadLoad): LoadSlice {
    return sliceOf(answer, next, this.server.cores.server.length);
  }
}
