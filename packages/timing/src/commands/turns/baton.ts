import type { Role } from '@perfbot/contracts';

/** Lets one side run at a time. A side that is a stage ahead waits for the other, so that each step meets its like. */
export class Baton {
  readonly #waiting = new Map<Role, { stage: number; resume: () => void }>();
  #keeper: Role | null = null;

  /** Runs both sides' work, the first of `order` first. Neither is cut off when the other fails. */
  run<Value>(order: Role[], work: (role: Role) => Promise<Value>): Promise<PromiseSettledResult<Value>[]> {
    const all = order.map((role) =>
      this.#wait(role, 0)
        .then(() => work(role))
        .finally(() => this.#handOn()),
    );
    this.#handOn();
    return Promise.allSettled(all);
  }

  /** Resolves when it is this side's turn again. */
  pass(role: Role, stage: number): Promise<void> {
    const turn = this.#wait(role, stage);
    this.#handOn();
    return turn;
  }

  /** Ends the taking of turns: from the next pass on, this side runs to its end, and then the other. */
  leaveTo(role: Role): void {
    this.#keeper ??= role;
  }

  #wait(role: Role, stage: number): Promise<void> {
    return new Promise((resume) => this.#waiting.set(role, { stage, resume }));
  }

  #handOn(): void {
    const rankOf = (role: Role, stage: number): number => (role === this.#keeper ? -1 : stage);
    // Of two at one stage, the one that has waited longer is first.
    const [next] = [...this.#waiting].sort(
      ([a, first], [b, second]) => rankOf(a, first.stage) - rankOf(b, second.stage),
    );
    if (!next) return;
    this.#waiting.delete(next[0]);
    next[1].resume();
  }
}
