import * as posix from './posix/trees.js';
import { IS_WINDOWS } from './system.js';
import * as windows from './windows/trees.js';

/** None follows a link, but for `copyForAll`. */
interface Trees {
  /** `to` must not exist. Modes and dates are kept. */
  copyTree(from: string, to: string): Promise<void>;
  /** Copies what links lead to, and lets every user read the `parent` of the copies. */
  copyForAll(copies: (readonly [from: string, to: string])[], parent: string): Promise<void>;
  moveTree(from: string, to: string): void;
  removeTree(path: string): Promise<void>;
  bytesOfTree(path: string): Promise<number>;
  /** After files have come into a checkout from another: makes their links lead into this one. */
  adoptLinks(checkout: string): Promise<void>;
}

export const { copyTree, copyForAll, moveTree, removeTree, bytesOfTree, adoptLinks }: Trees = IS_WINDOWS
  ? windows
  : posix;
