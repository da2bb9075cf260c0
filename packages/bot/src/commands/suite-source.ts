import type { Config, Suite } from '@perfbot/config';
import { fullName, isSameName, type Repository, type RepositoryReader } from '@perfbot/forge';
import type { Host } from '../host.js';
import { sourceOutOfReach, sourceRefMissing } from '../messages/suites.js';
import { Refusal } from './refusal.js';

export interface PinnedSource {
  commit: string;
  privateId: number | null;
}

/** One commit of the other repository that holds a suite's benchmarks: `pinned`, or else where its ref is now. */
export async function pinSource(
  host: Host,
  reader: RepositoryReader,
  { name, source }: Suite,
  pinned: string | null,
): Promise<PinnedSource | null> {
  if (!source) return null;
  const other = await findSource(host, reader, source.repository);
  if (!other) throw new Refusal(sourceOutOfReach(name, source.repository));
  const ref = pinned ?? source.ref ?? other.repository.defaultBranch;
  const commit = await other.commit(ref);
  if (!commit) throw new Refusal(sourceRefMissing(name, source.repository, ref));
  return { commit: commit.id, privateId: other.repository.isPrivate ? other.repository.id : null };
}

/** Null both for one that doesn't exist and for one that may not be used, so that nobody can tell them apart. */
export async function findSource(
  host: Host,
  reader: RepositoryReader,
  written: string,
): Promise<RepositoryReader | null> {
  const { owner, name } = resolveName(written, reader.repository);
  const other = await reader.lookUp(owner, name);
  return other && (!other.repository.isPrivate || (await maySeePrivate(host, reader, other.repository))) ? other : null;
}

/** A job's log and zip show what it fetched. The forge is asked, because the repository may have been made public. */
async function maySeePrivate(host: Host, reader: RepositoryReader, source: Repository): Promise<boolean> {
  const user = (await reader.lookUp(reader.repository.owner, reader.repository.name))?.repository;
  if (user?.id !== reader.repository.id || !user.isPrivate || !isSameName(user.owner, source.owner)) return false;
  if (user.id === source.id) return true;

  const operators = (await host.configs.operatorFile(user)) === undefined ? null : await standingConfig(host, user);
  if (operators?.suites.some((suite) => suite.source && namesRepository(suite.source.repository, user, source)))
    return true;
  const allowed = (await standingConfig(host, source))?.['source-for'] ?? [];
  return allowed.some((written) => namesRepository(written, source, user));
}

/** A broken one allows nothing, and its mistake is not for another repository's eyes. */
async function standingConfig(host: Host, repository: Repository): Promise<Config | null> {
  try {
    return (await host.configs.read(repository)).config;
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}

export function namesRepository(written: string, home: Repository, meant: Pick<Repository, 'owner' | 'name'>): boolean {
  return isSameName(fullName(resolveName(written, home)), fullName(meant));
}

function resolveName(written: string, home: Repository): Pick<Repository, 'owner' | 'name'> {
  const [owner = '', name = ''] = written.replace(/\.git$/, '').split('/');
  return { owner: owner === '..' ? home.owner : owner, name };
}
