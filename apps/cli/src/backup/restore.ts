import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import { InputError } from '@perfbot/contracts';
import { openStore } from '@perfbot/server/store';
import { openPromise } from 'yauzl';
import { spellControls } from '../read/render-reading.js';
import { dataDirOf } from '../settings/data-dir.js';
import type { Environment } from '../settings/environment.js';
import { prepareToResume } from './resume.js';

const OF_A_BACKUP = /^(perfbot\.db|jobs\/\d+\/\w[\w.-]*)$/;

/** Never replaces anything, and leaves nothing if the backup is damaged. */
export async function restore(file: string, env: Environment): Promise<void> {
  const dataDir = dataDirOf(env);
  if (['perfbot.db', 'perfbot.db-wal', 'jobs'].some((name) => existsSync(join(dataDir, name))))
    throw new InputError(`${dataDir} holds a server's data. Move it away, or name a new folder in PERFBOT_DATA_DIR.`);
  let staging: string | undefined;
  let tokens: string[];
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    staging = await mkdtemp(join(dataDir, '.restoring-'));
    await mkdir(join(staging, 'jobs'));
    await unpack(file, staging);
    tokens = prepareDatabase(staging);
    await rename(join(staging, 'jobs'), join(dataDir, 'jobs'));
    await rename(join(staging, 'checked.db'), join(dataDir, 'perfbot.db'));
  } catch (error) {
    throw new InputError(spellControls(`Can't restore ${file}: ${(error as Error).message}`));
  } finally {
    if (staging) await rm(staging, { recursive: true, force: true });
  }
  console.log(`Restored ${file} to ${dataDir}.`);
  if (tokens.length > 0)
    console.log(`It brings back these workers' tokens. Revoke any that you had revoked since: ${tokens.join(', ')}`);
}

async function unpack(file: string, folder: string): Promise<void> {
  const zip = await openPromise(file, { autoClose: false });
  try {
    for await (const entry of zip.eachEntry()) {
      const { fileName } = entry;
      if (!OF_A_BACKUP.test(fileName)) throw new Error(`it holds ${fileName}, so it is no backup of perfbot's.`);
      // The library leaves the checksum to its caller.
      async function* checked(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
        let sum = 0;
        for await (const piece of pieces) {
          sum = crc32(piece, sum);
          yield piece;
        }
        if (sum !== entry.crc32) throw new Error(`${fileName} is damaged.`);
      }
      await mkdir(dirname(join(folder, fileName)), { recursive: true });
      await pipeline(await zip.openReadStreamPromise(entry), checked, createWriteStream(join(folder, fileName)));
    }
  } finally {
    zip.close();
  }
}

/** `checked.db` gets it whole and up to date, with no log beside it. Returns the names of its tokens. */
function prepareDatabase(folder: string): string[] {
  const path = join(folder, 'perfbot.db');
  if (!existsSync(path)) throw new Error('it holds no database.');
  const store = openStore(path);
  try {
    const damage = store.findDamage();
    if (damage) throw new Error(`its database is damaged: ${damage}`);
    prepareToResume(store, join(folder, 'jobs'));
    store.copyTo(join(folder, 'checked.db'));
    return store.workerTokens.all().map(({ name }) => name);
  } finally {
    store.close();
  }
}
