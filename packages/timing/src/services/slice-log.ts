import { type LoadSlice, sliceOf } from './load-slice.js';
import type { AnswerOf, Load, Reading } from './protocol.js';
import type { Server } from './server.js';

/** Puts a running server under load. A slice joins `slices` when the next one begins, or at the end. */
export class SliceLog {
  readonly slices: LoadSlice[] = [];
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
    return usage;
  }

  #close(next: Reading): void {
    if (this.#open) this.slices.push(sliceOf(this.#open, next, this.server.cores.server.length));
    this.#open = null;
  }
}
