import type { Frame } from '@perfbot/contracts';
import { keyOf } from './recording.js';

/** Numbers the frames, so that a file spells each one once. */
export class FrameTable {
  readonly frames: Frame[] = [];
  readonly #indexes = new Map<string, number>();

  indexOf(frame: Frame): number {
    const index = this.#indexes.get(keyOf(frame)) ?? this.frames.push(frame) - 1;
    this.#indexes.set(keyOf(frame), index);
    return index;
  }
}
