import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '@perfbot/contracts';

/**
 * Gives the work an owner's name that no other run is using: the first free one, since the name decides the job's
 * folder, and a build that may hold its own path is used again only there.
 */
export async function withOwner<Value>(dataDir: string, work: (owner: string) => Promise<Value>): Promise<Value> {
  for (let slot = 0; ; slot++) {
    const lock = join(dataDir, 'jobs', `run-${slot}.lock`);
    try {
      await mkdir(join(dataDir, 'jobs'), { recursive: true, mode: 0o700 });
      // This gives no path when the folder was there already.
      if (!(await mkdir(lock, { recursive: true }))) continue;
    } catch (error) {
      throw new InputError(`Can't write to the cache folder ${dataDir}: ${(error as Error).message}`);
    }
    return work(lock).finally(() => rm(lock, { recursive: true, force: true }));
  }
}
