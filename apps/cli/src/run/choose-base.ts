import { InputError } from '@perfbot/contracts';
import {
  type DefaultBranch,
  defaultBranches,
  isDefaultBranch,
  isShallow,
  mergeBase,
  resolveCommit,
} from '../local-repository.js';

export interface NamedCommit {
  /** As the user typed it. */
  ref: string;
  commit: string;
  /** For the work tree: the repository that has its commit. */
  snapshot?: string;
}

/** A base, and the heads that are compared with it. */
export interface Group {
  base: (NamedCommit & { isMergeBase: boolean }) | null;
  heads: NamedCommit[];
}

const short = (commit: string): string => commit.slice(0, 7);

/**
 * The default branch stands for its merge base with each head, so that what it has gained since is not held against
 * them. With no `ref`, that branch is taken.
 */
export async function chooseBases(repository: string, ref: string | undefined, heads: NamedCommit[]): Promise<Group[]> {
  const { name, tips } =
    ref === undefined ? await defaultBranch(repository) : { name: ref, tips: [await resolveCommit(repository, ref)] };
  const isBranch = ref === undefined || (await isDefaultBranch(repository, ref));
  const groups = new Map<string, Group>();
  for (const head of heads) {
    const commit = (!isBranch && tips[0]) || (await forkOf(repository, { name, tips }, head));
    const group = groups.get(commit) ?? {
      base: { ref: name, commit, isMergeBase: tips.some((tip) => tip !== commit) },
      heads: [],
    };
    group.heads.push(head);
    groups.set(commit, group);
  }
  return [...groups.values()];
}

async function defaultBranch(repository: string): Promise<DefaultBranch> {
  const [branch] = await defaultBranches(repository);
  if (!branch)
    throw new InputError(`${repository} has no default branch, such as main. Give --base, such as --base HEAD.`);
  return branch;
}

async function forkOf(repository: string, { name, tips }: DefaultBranch, head: NamedCommit): Promise<string> {
  const exactly = `To compare with the tip of ${name}, give --base ${name}~0.`;
  const commit = await mergeBase(head.snapshot ?? repository, head.commit, tips);
  if (!commit) {
    const why = (await isShallow(repository))
      ? 'in this shallow clone. Run `git fetch --unshallow`.'
      : 'since they share no commit.';
    throw new InputError(`${name} and ${head.ref} have no merge base ${why} ${exactly}`);
  }
  return commit;
}

const named = ({ ref, commit, snapshot }: NamedCommit): string =>
  snapshot ? ref : commit.startsWith(ref) ? short(commit) : `${ref} (${short(commit)})`;

/** The first line of the output. */
export function describeSides(groups: Group[]): string {
  const phrases = groups.map(({ base, heads }) => {
    const judged = heads.map(named).join(', ');
    if (!base) return `${judged} alone`;
    if (heads.every(({ commit }) => commit === base.commit))
      return `${judged} with itself, since ${base.ref} ${base.isMergeBase ? 'already has it' : 'is the same commit'}`;
    return `${judged} against ${base.isMergeBase ? `${short(base.commit)}, the merge base with ${base.ref}` : named(base)}`;
  });
  return `${groups[0]?.base ? 'Comparing' : 'Measuring'} ${phrases.join('; ')}`;
}

/** A gate that compares nothing would always pass. */
export function refuseEmptyGate(groups: Group[]): void {
  for (const { base, heads } of groups) {
    if (!base) throw new InputError('--fail-on needs a --base to compare with.');
    const merged = heads.find(({ commit, snapshot }) => commit === base.commit && (base.isMergeBase || snapshot));
    if (merged) {
      throw new InputError(
        `${merged.snapshot ? 'The work tree' : merged.ref} is already part of ${base.ref}, so --fail-on has nothing to compare. Give --base the commit before its changes.`,
      );
    }
  }
}
