import type { BareRepository } from './bare-repository.js';
import { diff, type FileChange } from './diff.js';

export interface Comparison {
  mergeBase: string;
  /** What head has and base lacks, oldest first. */
  commitIds: string[];
  changes: FileChange[];
}

/** `base...head`. Null when the two share no history. */
export async function compare(git: BareRepository, base: string, head: string): Promise<Comparison | null> {
  const mergeBase = await git.mergeBase(base, head);
  if (mergeBase === null) return null;
  const [commitIds, changes] = await Promise.all([
    git.commitIds(['--reverse', `${base}..${head}`]),
    diff(git, mergeBase, head),
  ]);
  return { mergeBase, commitIds, changes };
}
