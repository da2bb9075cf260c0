import { shortId } from '@perfbot/bot';
import type { Side } from '@perfbot/contracts';
import type { RepositoryReader } from '@perfbot/forge';

/** What came before a branch's new tip, and so its first anchor: the previous tip if that is an ancestor, or else its first parent. */
export async function chooseBase(
  reader: RepositoryReader,
  previous: string | null,
  tip: string,
): Promise<string | null> {
  if (previous !== null && (await reader.mergeBase(previous, tip)) === previous) return previous;
  return (await reader.commit(tip))?.parents[0] ?? null;
}

/** A first commit has no base, and is measured alone. */
export function branchSides(base: string | null, tip: string): Side[] {
  return (base === null ? [tip] : [base, tip]).map((commit) => ({ commit, label: shortId(commit) }));
}
