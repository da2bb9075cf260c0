import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { chmod, mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { DataSet } from '@perfbot/config';
import { StepError } from '@perfbot/harness';
import { isRemote } from '../building/git.js';
import { nameFor } from '../folders.js';
import type { JobContext } from '../job-context.js';
import { download } from './download.js';

/** Puts a copy of each data set in the job's data folder. One is fetched only when the cache lacks it. */
export async function provideDataSets(context: JobContext): Promise<void> {
  const { job, cache, task } = context;
  await chmod(join(context.dir, 'data'), 0o755);
  for (const [name, dataSet] of Object.entries(task.suite?.data ?? {})) {
    // Knowing a hash must not be enough to read another repository's data.
    const key = nameFor(['data', job.source.id, dataSet.sha256]);
    const folder = join(context.dir, `data-${name}`);
    if (!(await cache.restore(key, folder))) {
      context.log.line(`Fetching the data set ${name}`);
      await mkdir(folder);
      await fetchDataSet(context, name, dataSet, join(folder, 'content'));
      await cache.store(key, folder).catch(() => false);
    }
    await chmod(join(folder, 'content'), 0o444);
    await rename(join(folder, 'content'), join(context.dir, 'data', name));
  }
}

async function fetchDataSet(context: JobContext, name: string, { url, sha256 }: DataSet, path: string): Promise<void> {
  const { job, settings } = context;
  const limit = AbortSignal.timeout(context.secondsWithin(settings.limits.buildSeconds) * 1000);
  const hash = createHash('sha256');
  async function* counted(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let bytes = 0;
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > settings.cacheBytes) throw new Error('it is larger than the cache (PERFBOT_CACHE_MB)');
      hash.update(chunk);
      yield chunk;
    }
  }
  try {
    // A local run is the user's own, and may reach what they can.
    const named = isRemote(job.source.url) ? settings.dataHosts : null;
    const body = await download(new URL(url), named, AbortSignal.any([job.signal, limit]));
    await pipeline(body, counted, createWriteStream(path));
  } catch (error) {
    throw new StepError(
      `The data set ${name} can't be fetched: ${limit.aborted ? 'it took too long' : (error as Error).message}.`,
    );
  }
  const found = hash.digest('hex');
  if (found !== sha256)
    throw new StepError(
      `The data set ${name} has the SHA-256 ${found}, not ${sha256}. It has changed, or the hash is wrong.`,
    );
}
