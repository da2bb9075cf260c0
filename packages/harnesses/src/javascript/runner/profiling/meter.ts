import type { AnswerOf } from '@perfbot/contracts/launch';

export interface Stretch {
  count: number;
  isEmpty: boolean;
}

/** Watches timed stretches for one purpose. */
export interface Meter {
  /** Returns the function that ends the stretch. */
  open(stretch: Stretch): () => void;
  finish(): Promise<Partial<AnswerOf<'watched'>>>;
}
