import type { RepositoryLinks } from '@perfbot/contracts';
import type { ForgeKind } from './forge.js';
import { gitea } from './gitea/index.js';
import { github } from './github/index.js';
import type { Repository } from './model.js';

export const FORGES: [ForgeKind, ...ForgeKind[]] = [github, gitea];

/** Of a repository, or of settings. */
export function kindOf({ forge }: { forge: string }): ForgeKind {
  const kind = FORGES.find(({ key }) => key === forge);
  if (!kind) throw new Error(`This perfbot knows no forge named ${forge}. Upgrade it.`);
  return kind;
}

export function linksOf(repository: Repository): RepositoryLinks {
  const kind = kindOf(repository);
  return {
    commit: kind.commitUrl(repository, '{commit}'),
    compare: kind.compareUrl(repository, '{base}', '{head}'),
    pull: kind.pullUrl(repository, '{number}'),
  };
}
