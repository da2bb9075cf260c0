import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '@perfbot/contracts';
import { openStore, type Store } from '@perfbot/server/store';
import { dataDirOf } from '../settings/data-dir.js';
import type { Environment } from '../settings/environment.js';

/** Opens the server's database, which may be in use. */
export function withStore<Result>(env: Environment, work: (store: Store) => Result): Result {
  const store = open(dataDirOf(env));
  try {
    return work(store);
  } finally {
    store.close();
  }
}

function open(dataDir: string): Store {
  const path = join(dataDir, 'perfbot.db');
  if (!existsSync(path)) {
    throw new InputError(
      `${dataDir} holds no database. Start the server once, or set PERFBOT_DATA_DIR to its data folder.`,
    );
  }
  try {
    return openStore(path);
  } catch (error) {
    throw new InputError((error as Error).message);
  }
}
