import type { GitSource } from '@perfbot/build';
import type { Side } from '@perfbot/contracts';
import { InputError } from '@perfbot/contracts';
import { hasEditsOn, resolveCommit } from '../local-repository.js';
import { chooseBases, describeSides, type NamedCommit, refuseEmptyGate } from './choose-base.js';
import type { RunOptions } from './read-request.js';
import { takeSnapshot } from './snapshot.js';

export interface Sides {
  source: GitSource;
  /** The sides of each job, of which there is one for each base. */
  jobs: Side[][];
  /** The first line of the output. */
  heading: string;
  remarks: string[];
}

/** `snapshotDir` doesn't exist, and must last as long as the run. */
export async function readSides(repository: string, options: RunOptions, snapshotDir: string): Promise<Sides> {
  const { base, head: refs = [], list } = options;
  if (refs.length > 1 && (base === undefined || list))
    throw new InputError(list ? '--list takes one head.' : 'Several commits need a --base to compare them with.');
  const heads: NamedCommit[] = await Promise.all(
    refs.map(async (ref) => ({ ref, commit: await resolveCommit(repository, ref) })),
  );
  const snapshot = refs.length === 0 ? await takeSnapshot(repository, snapshotDir) : undefined;
  if (snapshot) heads.push({ ref: 'the work tree', commit: snapshot.commit, snapshot: snapshot.url });

  const isAlone = list || (base === undefined && !snapshot);
  const groups = isAlone ? [{ base: null, heads }] : await chooseBases(repository, base, heads);
  if (options.failOn) refuseEmptyGate(groups);
  const sideOf = ({ commit }: NamedCommit, role: string): Side => ({
    commit,
    label: heads.length > 1 ? commit.slice(0, 7) : role,
    ...(snapshot?.commits.includes(commit) && { isWorkTree: true }),
  });
  const jobs = groups.map(({ base, heads }) => [
    ...(base ? [sideOf(base, 'base')] : []),
    ...heads.map((head) => sideOf(head, 'head')),
  ]);

  const remarks: string[] = [];
  if (snapshot && snapshot.commit === groups[0]?.base?.commit)
    remarks.push('Nothing has changed. To judge the last commit, give --base HEAD~1.');
  for (const { commit, label } of snapshot ? [] : jobs.flatMap((sides) => sides.slice(-1)))
    if (await hasEditsOn(repository, commit))
      remarks.push(`Uncommitted changes are not part of ${label}. Leave out --head to measure them.`);
  return { source: { id: repository, url: repository, snapshot }, jobs, heading: describeSides(groups), remarks };
}
