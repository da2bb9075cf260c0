import type { AnswerOf, RequestOf } from '@perfbot/contracts/launch';

/** Measures timed stretches for one purpose of a profile. A timed launch never loads one. */
export interface Meter {
  /** Returns the function that ends the stretch. */
  open(slice: RequestOf<'slice'>): () => void;
  finish(): Promise<Partial<AnswerOf<'profiled'>>>;
}
