import { InputError } from '@perfbot/contracts';
import { fullName, isSameName, type Repository } from '@perfbot/forge';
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
    const [found, another] = known.filter((one) => !name || isSameName(fullName(one), name));
    if (found && (name || !another)) return work(store, found);
    const mistake = name ? `The server has not heard of ${name}.` : 'Name a repository with --repo.';
    const hint = `It knows ${known.map(fullName).join(', ') || 'none'}, and learns of one at its first run.`;
    throw new InputError(spellControls(`${mistake} ${hint}`));
  });
}
