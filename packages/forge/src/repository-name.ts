import { kindOf } from './list.js';
import { fullName, isSameName, type Repository } from './model.js';

/** As a route or a flag gives it. The owner may begin with a forge's key, as in `gitea:acme`. */
export interface RepositoryName {
  owner: string;
  name: string;
}

/** `forge` is null where the name leaves it open. */
export function readName({ owner, name }: RepositoryName): RepositoryName & { forge: string | null } {
  const colon = owner.indexOf(':');
  return { forge: colon < 0 ? null : owner.slice(0, colon).toLowerCase(), owner: owner.slice(colon + 1), name };
}

export function hasName(repository: Repository, given: RepositoryName): boolean {
  const { forge, ...name } = readName(given);
  return (forge ?? repository.forge) === repository.forge && isSameName(fullName(repository), fullName(name));
}

/** Of several with one name: the first forge's, and there the newest, since a name can pass to another repository. */
export function meantOf(namesakes: Repository[]): Repository | undefined {
  return namesakes.toSorted((a, b) => kindOf(a).number - kindOf(b).number || b.id - a.id)[0];
}

export const qualifiedName = (repository: Repository): string => `${repository.forge}:${fullName(repository)}`;
