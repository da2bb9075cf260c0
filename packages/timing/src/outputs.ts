import type { Role } from '@perfbot/contracts';

/** A coin's toss passes for a steady value in this many launches of each side once in 2,048 times. */
const LAUNCHES = { least: 3, most: 6 };

/** What each side gave, launch by launch. */
export class Outputs<Value> {
  readonly #launches: Record<Role, number> = { base: 0, head: 0 };
  readonly #first = new Map<Role, Value>();
  #varies = false;

  add(role: Role, value: Value): void {
    if (this.#launches[role]++ === 0) this.#first.set(role, value);
    this.#varies ||= this.#first.get(role) !== value;
  }

  /** Whether more launches could still show, or confirm, a difference. */
  isOpen(hasTime = true): boolean {
    return this.#fewest === 0 || (this.#areApart && this.#fewest < (hasTime ? LAUNCHES.most : LAUNCHES.least));
  }

  /** The two values, where they differ and each side's own launches agree. */
  get difference(): Record<Role, Value> | null {
    if (!this.#areApart || this.#fewest < LAUNCHES.least) return null;
    return Object.fromEntries(this.#first) as Record<Role, Value>;
  }

  get #fewest(): number {
    return Math.min(this.#launches.base, this.#launches.head);
  }

  get #areApart(): boolean {
    return !this.#varies && this.#first.get('base') !== this.#first.get('head');
  }
}
