import { titleOf } from '@perfbot/bot';
import type { Commit, RepositoryReader } from '@perfbot/forge';
import type { CommitFacts, Store } from '../store/index.js';

/** How far back a branch is read for a commit that may not be on it. */
export const MAX_DEPTH = 5000;

/** Keeps the stored order of each branch in line with git's, whatever the order of deliveries. */
export class BranchSync {
  /** One reading at a time, since an older tip that was stored last would look like a forced push. */
  readonly #turns = new Map<number, Promise<unknown>>();

  constructor(private readonly store: Store) {}

  /** Reads the branch as it is now, back to `oldest` if that is on it. Returns the branch's id. */
  async update(reader: RepositoryReader, branch: string, oldest: string | null = null): Promise<number> {
    this.store.repositories.save(reader.repository);
    const id = this.store.branches.ensure(reader.repository.id, branch);
    const work = async (): Promise<void> => {
      const tip = await reader.tip(branch);
      if (tip) await this.#readNewer(reader, id, tip);
      if (oldest !== null) await this.#readOlder(reader, id, oldest);
    };
    const turn = (this.#turns.get(id) ?? Promise.resolve()).then(work, work);
    this.#turns.set(id, turn);
    await turn;
    return id;
  }

  async #readNewer(reader: RepositoryReader, id: number, tip: Commit): Promise<void> {
    const { branches } = this.store;
    const first = branches.first(id);
    let fork = branches.positionOf(id, tip.id);
    const newer = first ? [] : [factsOf(tip)];
    if (first && fork === null) {
      for await (const commit of reader.firstParents(tip.id)) {
        fork = branches.positionOf(id, commit.id);
        if (fork !== null) break;
        newer.push(factsOf(commit));
        if (newer.length === 100 && !(await isAncestor(reader, first.commit, tip.id))) break;
      }
    }
    this.store.transaction(() => {
      const next = fork === null ? first : branches.between(id, fork + 1, fork + 1)[0];
      if (next) this.#rewind(reader.repository.id, id, fork);
      branches.setTip(id, fork, newer.reverse());
    });
  }

  async #readOlder(reader: RepositoryReader, id: number, oldest: string): Promise<void> {
    const { branches } = this.store;
    const first = branches.first(id);
    if (!first || branches.positionOf(id, oldest) !== null || !(await isAncestor(reader, oldest, first.commit))) return;
    const commits: CommitFacts[] = [];
    for await (const commit of reader.firstParents(first.commit)) {
      if (commits.push(factsOf(commit)) > MAX_DEPTH || commit.id === oldest) break;
    }
    this.store.transaction(() => {
      for (const [depth, commit] of commits.entries()) branches.place(id, commit, (first.position ?? 0) - depth);
    });
  }

  /** Before a forced push takes effect, each series goes back to the last point that it will keep. */
  #rewind(repositoryId: number, branchId: number, fork: number | null): void {
    const { history, seriesGroups, branches } = this.store;
    for (const group of history.seriesGroups(repositoryId).filter((one) => one.branchId === branchId)) {
      seriesGroups.addUnchecked(group.id, 1);
      for (const { id, settledCommit } of seriesGroups.watched(group.id)) {
        if (fork !== null && (branches.positionOf(branchId, settledCommit) ?? Infinity) <= fork) continue;
        const [kept] =
          fork === null ? [] : seriesGroups.levels(id, branchId, { from: -Number.MAX_SAFE_INTEGER, to: fork, last: 1 });
        const commit = kept && branches.between(branchId, kept[0], kept[0])[0]?.commit;
        seriesGroups.settle(id, commit ?? null, kept?.[1] ?? null);
      }
    }
  }
}

async function isAncestor(reader: RepositoryReader, older: string, newer: string): Promise<boolean> {
  return (await reader.mergeBase(older, newer)) === older;
}

function factsOf(commit: Commit): CommitFacts {
  return { commit: commit.id, title: titleOf(commit), at: Date.parse(commit.authorDate ?? '') || null };
}
