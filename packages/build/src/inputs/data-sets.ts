import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { chmod, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { DataSet } from '@perfbot/config';
import { StepError } from '@perfbot/contracts';
import type { BuildCache } from '../build-cache.js';
import { isRemote } from '../git/git.js';
import type { GitRepository } from '../git/repository.js';
import { download } from '../network/download.js';

interface DataSettings {
  dataHosts: string[];
  cacheBytes: number;
}

/** Puts a copy of each data set in the job's data folder. One is fetched only when the cache lacks it. */
export async function provideDataSets(
  repository: GitRepository,
  cache: BuildCache,
  dataSets: Record<string, DataSet>,
  settings: DataSettings,
): Promise<void> {
  const { dir, source, log } = repository;
  await chmod(join(dir, 'data'), 0o755);
  for (const [name, dataSet] of Object.entries(dataSets)) {
    const content = join(dir, `data-${name}`, 'content');
    // Knowing a hash must not be enough to read another repository's data.
    await cache.provide(['data', source.id, dataSet.sha256], dirname(content), () => {
      log.line(`Fetching the data set ${name}`);
      return fetchDataSet(repository, name, dataSet, content, settings);
    });
    await chmod(content, 0o444);
    await rename(content, join(dir, 'data', name));
  }
}

async function fetchDataSet(
  repository: GitRepository,
  name: string,
  { url, sha256 }: DataSet,
  path: string,
  settings: DataSettings,
): Promise<void> {
  const limit = repository.timeLimit();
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
    const named = isRemote(repository.source.url) ? settings.dataHosts : null;
    const body = await download(new URL(url), named, limit);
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
