import { InputError } from '@perfbot/contracts';
import { fullName, hasName, meantOf, qualifiedName, type Repository } from '@perfbot/forge';
import type { Store } from '@perfbot/server/store';
import { spellControls } from '../read/render-reading.js';
import { withStore } from '../services/server-store.js';
import type { Environment } from '../settings/environment.js';

/** With no name, the server must know just one repository. */
export function withRepository<Result>(
  env: Environment,
  name: string | undefined,
  work: (store: Store, repository: Repository) => Result,
): Result {
  return withStore(env, (store) => {
    const known = store.repositories.all();
    const [owner = '', ...rest] = name?.split('/') ?? [];
    const found = meantOf(known.filter((one) => !name || hasName(one, { owner, name: rest.join('/') })));
    if (found && (name || known.length === 1)) return work(store, found);
    const mistake = name ? `The server has not heard of ${name}.` : 'Name a repository with --repo.';
    const nameOf = new Set(known.map(({ forge }) => forge)).size > 1 ? qualifiedName : fullName;
    const hint = `It knows ${known.map(nameOf).join(', ') || 'none'}, and learns of one at its first run.`;
    throw new InputError(spellControls(`${mistake} ${hint}`));
  });
}
