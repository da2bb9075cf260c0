import { createWriteStream } from 'node:fs';
import { chmod, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { DataSet } from '@perfbot/config';
import { StepError } from '@perfbot/contracts';
import { isRemote } from '../git/git.js';
import type { GitRepository } from '../git/repository.js';
import { download, hashOfFile, upTo } from '../network/download.js';

/** Puts a copy of each data set in the job's data folder. One is fetched only when the cache lacks it. */
export async function provideDataSets(repository: GitRepository, dataSets: Record<string, DataSet>): Promise<void> {
  await chmod(join(repository.dir, 'data'), 0o755);
  for (const [name, dataSet] of Object.entries(dataSets)) {
    const content = join(repository.dir, `data-${name}`, 'content');
    await repository.cached(['data', dataSet.sha256], dirname(content), () =>
      fetch(repository, name, dataSet, content),
    );
    await chmod(content, 0o444);
    await rename(content, join(repository.dir, 'data', name));
  }
}

async function fetch(repository: GitRepository, name: string, { url, sha256 }: DataSet, path: string): Promise<void> {
  const { source, settings, log } = repository;
  log.line(`Fetching the data set ${name}`);
  const signal = repository.timeLimit();
  try {
    // A local run is the user's own, and may reach what they can.
    const privateHosts = (): string[] | null => (isRemote(source.url) ? settings.dataHosts : null);
    const body = await download(new URL(url), { privateHosts, headers: () => ({ 'user-agent': 'perfbot' }), signal });
    const limited = upTo(settings.cacheBytes, body, 'it is larger than the cache (PERFBOT_CACHE_MB)');
    await pipeline(limited, createWriteStream(path));
  } catch (error) {
    const why = signal.aborted ? 'it took too long' : (error as Error).message;
    throw new StepError(`The data set ${name} can't be fetched: ${why}.`);
  }
  const found = await hashOfFile(path);
  if (found !== sha256)
    throw new StepError(
      `The data set ${name} has the SHA-256 ${found}, not ${sha256}. It has changed, or the hash is wrong.`,
    );
}
