import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';

/** A step that has held up the process is followed by this many times as long a pause, however often it is woken. */
const PAUSE_FACTOR = 3;

/** Runs a step at an interval, and at once when woken. Steps never overlap, and one that throws is only logged. */
export class Loop {
  #isRunning = false;
  #woken = new AbortController();
  #finished: Promise<void> = Promise.resolve();

  constructor(
    private readonly step: () => void | Promise<void>,
    private readonly intervalMs: number,
    private readonly log: Logger,
  ) {}

  get isRunning(): boolean {
    return this.#isRunning;
  }

  start(): void {
    this.#isRunning = true;
    this.#finished = this.#run();
  }

  wake(): void {
    // A reason spares the making of an error.
    this.#woken.abort('woken');
  }

  stop(): Promise<void> {
    this.#isRunning = false;
    this.wake();
    return this.#finished;
  }

  async #run(): Promise<void> {
    while (this.#isRunning) {
      this.#woken = new AbortController();
      const start = performance.now();
      let heldMs = 0;
      try {
        const step = this.step();
        heldMs = performance.now() - start;
        await step;
      } catch (err) {
        if (this.#isRunning) this.log.error({ err }, 'A background step failed, and will be tried again');
      }
      if (heldMs > 5 && this.#isRunning) await sleep(Math.min(PAUSE_FACTOR * heldMs, this.intervalMs));
      await sleep(this.intervalMs, null, { signal: this.#woken.signal }).catch(() => {});
      // Requests get their turn, and the wakes that they bring fall into one step.
      await setImmediate();
    }
  }
}
