import { type Comparison, compare } from '../git/diff.js';
import { found } from '../refusal.js';
import type { Model } from './model.js';
import type { RepositoryRecord } from './records.js';

/** GitHub's `BASE...HEAD`. Either side may be `OWNER:BRANCH` for a fork, and a lone head is against the default branch. */
export async function compareRevisions(
  model: Model,
  repository: RepositoryRecord,
  range: string,
): Promise<Comparison & { base: string; head: string }> {
  const [, baseName = repository.defaultBranch, headName = range] = /^(.*?)\.\.\.(.*)$/s.exec(range) ?? [];
  const base = found(await resolveInNetwork(model, repository, baseName));
  const head = found(await resolveInNetwork(model, repository, headName));
  const comparison = await compare(repository.git, base, head);
  return { base, head, ...found(comparison, `No common ancestor between ${baseName} and ${headName}.`) };
}

async function resolveInNetwork(model: Model, repository: RepositoryRecord, name: string): Promise<string | undefined> {
  const [, owner, revision = name] = /^([^:]+):(?:[^:]+:)?(.*)$/.exec(name) ?? [];
  const holder = owner === undefined ? repository : model.repository(owner, repository.name);
  if (!holder || rootOf(holder) !== rootOf(repository)) return undefined;
  return (await holder.git.resolve(revision)) ?? undefined;
}

function rootOf(repository: RepositoryRecord): RepositoryRecord {
  return repository.parent ? rootOf(repository.parent) : repository;
}
