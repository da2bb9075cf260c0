import type { Commit, PullRequest, RepositoryReader } from '@perfbot/forge';
import { mergeNotFound } from '../messages/commits.js';
import { Refusal } from './refusal.js';

/** The base branch just before and just after a pull request went in, whether by merge, squash or rebase. */
export async function findMerge(
  reader: RepositoryReader,
  pull: PullRequest,
): Promise<{ before: string; after: string }> {
  const id = await reader.mergedAs(pull.number);
  const after = id === null ? null : await reader.commit(id);
  const parent = after?.parents[0];
  if (!after || !parent) throw new Refusal(mergeNotFound(pull));

  if (after.id === pull.head.commit) return { before: await beforeFastForward(reader, pull), after: after.id };
  if (after.parents.length > 1) return { before: parent, after: after.id };
  return { before: await beforeCopies(reader, pull, after, parent), after: after.id };
}

/** The branch was pushed as it was, so it starts where the base branch last stood in it. */
async function beforeFastForward(reader: RepositoryReader, pull: PullRequest): Promise<string> {
  const mergeBase = await reader.mergeBase(pull.base.commit, pull.head.commit);
  if (!mergeBase || mergeBase === pull.head.commit) throw new Refusal(mergeNotFound(pull));
  return mergeBase;
}

/**
 * The forge doesn't say whether it squashed or rebased. A squash adds one commit. A rebase adds a copy of each commit,
 * which keeps its message and its author's date. So the history is followed back for as long as it holds such copies.
 */
async function beforeCopies(reader: RepositoryReader, pull: PullRequest, tip: Commit, parent: string): Promise<string> {
  const originals = (await reader.pullCommits(pull.number)).filter((commit) => commit.parents.length === 1);
  const takeOriginalOf = (copy: Commit): boolean => {
    const index = originals.findLastIndex(
      ({ message, authorDate }) => message.trim() === copy.message.trim() && authorDate === copy.authorDate,
    );
    // Copies keep their order, so those still to be found are of earlier commits.
    if (index >= 0) originals.length = index;
    return index >= 0;
  };

  let before = parent;
  if (!takeOriginalOf(tip)) return before;
  while (originals.length > 0 && before !== pull.base.commit) {
    const commit = await reader.commit(before);
    const [next, ...others] = commit?.parents ?? [];
    if (!commit || !next || others.length > 0 || !takeOriginalOf(commit)) break;
    before = next;
  }
  return before;
}
