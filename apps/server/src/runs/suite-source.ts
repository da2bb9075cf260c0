import type { Suite } from '@perfbot/config';
import type { Repository, RepositoryReader } from '@perfbot/github';
import { isSameName } from '../commands/access.js';
import { Refusal } from '../commands/refusal.js';
import { sourceOutOfReach, sourceRefMissing } from '../words/suites.js';

export interface PinnedSource {
  commit: string;
  privateId: number | null;
}

/** One commit of the other repository that holds a suite's benchmarks: `pinned`, or else where its ref is now. */
export async function pinSource(
  reader: RepositoryReader,
  { name, source }: Suite,
  pinned: string | null,
): Promise<PinnedSource | null> {
  if (!source) return null;
  const [owner = '', repo = ''] = source.repository.replace(/\.git$/, '').split('/');
  const other = await reader.lookUp(owner === '..' ? reader.repository.owner : owner, repo);
  // The same words for both, so that they don't tell whether a private repository exists.
  if (!other || (other.repository.isPrivate && !(await maySeePrivate(reader, other.repository.owner)))) {
    throw new Refusal(sourceOutOfReach(name, source.repository));
  }
  const ref = pinned ?? source.ref ?? other.repository.defaultBranch;
  const commit = await other.commit(ref);
  if (!commit) throw new Refusal(sourceRefMissing(name, source.repository, ref));
  return { commit: commit.id, privateId: other.repository.isPrivate ? other.repository.id : null };
}

/** A job's log and zip show what it fetched. GitHub is asked, because the repository may have been made public. */
export async function maySeePrivate(reader: RepositoryReader, owner: Repository['owner']): Promise<boolean> {
  const now = (await reader.lookUp(reader.repository.owner, reader.repository.name))?.repository;
  return now?.id === reader.repository.id && now.isPrivate && isSameName(now.owner, owner);
}
