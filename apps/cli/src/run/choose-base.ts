import { InputError } from '../input-error.js';
import { isDefaultBranch, isShallow, mergeBase, resolveCommit } from '../local-repository.js';

export interface NamedCommit {
  /** As the user typed it. */
  ref: string;
  commit: string;
}

export interface Base extends NamedCommit {
  isMergeBase: boolean;
}

const short = (commit: string): string => commit.slice(0, 7);

/** The default branch stands for its merge base with the heads, so that what it has gained since is not held against them. */
export async function chooseBase(repository: string, ref: string, heads: NamedCommit[]): Promise<Base> {
  const tip = await resolveCommit(repository, ref);
  if (!(await isDefaultBranch(repository, ref))) return { ref, commit: tip, isMergeBase: false };

  const exactly = `To compare with the tip of ${ref}, give --base ${ref}~0.`;
  const forks: NamedCommit[] = [];
  for (const head of heads) {
    const commit = await mergeBase(repository, tip, head.commit);
    if (!commit) {
      const why = (await isShallow(repository))
        ? 'in this shallow clone. Run `git fetch --unshallow`.'
        : 'since they share no commit.';
      throw new InputError(`${ref} and ${head.ref} have no merge base ${why} ${exactly}`);
    }
    if (commit === head.commit && commit !== tip) {
      throw new InputError(
        `${head.ref} is already part of ${ref}, so it is its own merge base. Give --base the commit before its changes. ${exactly}`,
      );
    }
    forks.push({ ref: head.ref, commit });
  }
  const commit = forks[0]?.commit ?? tip;
  if (forks.every((fork) => fork.commit === commit)) return { ref, commit, isMergeBase: commit !== tip };
  const places = forks.map((fork) => `${fork.ref} at ${short(fork.commit)}`).join(', ');
  throw new InputError(
    `The heads leave ${ref} at different commits: ${places}. Run each by itself, or rebase them. ${exactly}`,
  );
}

/** The first line of the output. */
export function describeSides(base: Base | null, heads: NamedCommit[]): string {
  const named = ({ ref, commit }: NamedCommit): string =>
    commit.startsWith(ref) ? short(commit) : `${ref} (${short(commit)})`;
  const judged = heads.map(named).join(', ');
  if (!base) return `Measuring ${judged} alone`;
  if (heads.every(({ commit }) => commit === base.commit))
    return `Comparing ${judged} with itself, since ${base.ref} is the same commit`;
  const other = base.isMergeBase ? `${short(base.commit)}, the merge base with ${base.ref}` : named(base);
  return `Comparing ${judged} against ${other}`;
}
