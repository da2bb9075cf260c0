import { ForgeError } from '@perfbot/forge';

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 5 * 60_000;

/** When to try again: at the end of a rate limit, or else after a delay that doubles with each earlier failure. */
export function retryTime(error: unknown, earlierFailures: number, now: number): number {
  const backOff = now + Math.min(FIRST_DELAY_MS * 2 ** earlierFailures, LONGEST_DELAY_MS);
  return error instanceof ForgeError && error.retryAt !== null ? Math.max(error.retryAt, backOff) : backOff;
}

/** For work that a loop finds again and again. A subject that fails waits, and holds up no other. */
export class Backoff {
  readonly #failed = new Map<string | number, { failures: number; retryAt: number }>();

  async attempt(
    subject: string | number,
    work: () => void | Promise<void>,
    onFailure: (err: unknown) => void,
  ): Promise<void> {
    const { failures = 0, retryAt = 0 } = this.#failed.get(subject) ?? {};
    if (Date.now() < retryAt) return;
    try {
      await work();
      this.#failed.delete(subject);
    } catch (err) {
      onFailure(err);
      this.#failed.set(subject, { failures: failures + 1, retryAt: retryTime(err, failures, Date.now()) });
    }
  }
}
