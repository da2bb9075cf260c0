import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { openStore, type Store } from '@perfbot/store';
import { dataDirOf } from '../data-dir.js';
import type { Environment } from '../environment.js';
import { InputError } from '../input-error.js';
import { spellControls } from '../render-reading.js';

type Repository = ReturnType<Store['repositories']['get']>;

/** Opens the server's database, which may be in use. With no name, the server must know just one repository. */
export function withRepository<Result>(
  env: Environment,
  name: string | undefined,
  work: (store: Store, repository: Repository) => Result,
): Result {
  const store = open(dataDirOf(env));
  try {
    const known = store.repositories.all();
    const fullName = ({ owner, name }: Repository): string => `${owner}/${name}`;
    const [found, another] = known.filter((one) => !name || fullName(one).toLowerCase() === name.toLowerCase());
    if (found && (name || !another)) return work(store, found);
    const mistake = name ? `The server has not heard of ${name}.` : 'Name a repository with --repo.';
    const hint = `It knows ${known.map(fullName).join(', ') || 'none'}, and learns of one at its first run.`;
    throw new InputError(spellControls(`${mistake} ${hint}`));
  } finally {
    store.close();
  }
}

function open(dataDir: string): Store {
  const path = join(dataDir, 'perfbot.db');
  if (!existsSync(path)) {
    throw new InputError(`${dataDir} holds no database. Set PERFBOT_DATA_DIR to the server's data folder.`);
  }
  try {
    return openStore(path);
  } catch (error) {
    throw new InputError((error as Error).message);
  }
}
