import { createWriteStream, existsSync } from 'node:fs';
import { mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { InputError } from '@perfbot/contracts';
import { ZipFile } from 'yazl';
import { withStore } from '../services/server-store.js';
import { dataDirOf } from '../settings/data-dir.js';
import type { Environment } from '../settings/environment.js';

export async function backUp(file: string, env: Environment): Promise<void> {
  if (existsSync(file)) throw new InputError(`${file} is there already. Name a new file.`);
  const dataDir = dataDirOf(env);
  let staging: string | undefined;
  try {
    staging = await mkdtemp(join(dirname(file), '.perfbot-backup-'));
    const [database, partial] = [join(staging, 'perfbot.db'), join(staging, 'backup.zip')];
    // A job that is unfinished in the copy runs again after a restore, and its files are still changing.
    const unfinished = withStore(env, (store) => {
      store.copyTo(database);
      return new Set(store.jobs.unfinished().map(({ id }) => String(id)));
    });
    const jobs = (await readdir(join(dataDir, 'jobs')).catch(() => [])).filter((id) => !unfinished.has(id));
    const paths: string[] = [];
    for (const id of jobs) {
      const names = await readdir(join(dataDir, 'jobs', id)).catch(() => []);
      paths.push(...names.filter((name) => !name.endsWith('.partial')).map((name) => `jobs/${id}/${name}`));
    }

    const zip = new ZipFile();
    const bytes = zip.outputStream as Readable;
    zip.on('error', (error) => bytes.destroy(error));
    zip.addFile(database, 'perfbot.db');
    for (const path of paths) zip.addFile(join(dataDir, path), path, { compress: !path.endsWith('.zip') });
    zip.end();
    await pipeline(bytes, createWriteStream(partial, { mode: 0o600, flush: true }));
    await rename(partial, file);
    console.log(`Wrote the database and the files of ${jobs.length} ${jobs.length === 1 ? 'job' : 'jobs'} to ${file}.`);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`Can't write ${file}: ${(error as Error).message}`);
  } finally {
    if (staging) await rm(staging, { recursive: true, force: true });
  }
}
