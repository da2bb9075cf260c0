import { randomUUID } from 'node:crypto';
import { constants, createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Job } from '@perfbot/store';

export class TooLargeError extends Error {}

/** A job's log and zip. Each attempt has files of its own, so a worker that was given up can't spoil its successor's. */
export class JobFiles {
  constructor(
    private readonly dataDir: string,
    private readonly job: Job,
  ) {}

  get zipName(): string {
    return `${['perfbot', this.job.runId, ...(this.job.suite === null ? [] : [this.job.suite]), ...this.job.target].join('-')}.zip`;
  }

  /** Writing at an offset makes a repeated piece harmless. */
  async writeLog(offset: number, bytes: Readable, maxBytes: number): Promise<void> {
    await mkdir(this.#folder, { recursive: true });
    const file = await open(this.#log(this.job.attempt), constants.O_WRONLY | constants.O_CREAT);
    await pipeline(capped(bytes, maxBytes), file.createWriteStream({ start: offset }));
  }

  /** Every attempt's, as far as it has got. */
  readLog(): Readable {
    return Readable.from(this.#logPieces(), { objectMode: false });
  }

  async writeZip(bytes: Readable, maxBytes: number): Promise<void> {
    await mkdir(this.#folder, { recursive: true });
    const partial = join(this.#folder, `${randomUUID()}.partial`);
    try {
      await pipeline(capped(bytes, maxBytes), createWriteStream(partial));
      await rename(partial, this.#zip);
    } finally {
      await rm(partial, { force: true });
    }
  }

  /** Null when there is none. */
  zipSize(): Promise<number | null> {
    return stat(this.#zip).then(
      ({ size }) => size,
      () => null,
    );
  }

  readZip(): Readable {
    return createReadStream(this.#zip);
  }

  async *#logPieces(): AsyncGenerator<string | Buffer> {
    for (let attempt = 1; attempt <= this.job.attempt; attempt++) {
      if (attempt > 1) yield `\n===== Attempt ${attempt} =====\n`;
      if (existsSync(this.#log(attempt))) yield* createReadStream(this.#log(attempt));
    }
  }

  get #folder(): string {
    return join(this.dataDir, 'jobs', String(this.job.id));
  }

  get #zip(): string {
    return join(this.#folder, `artifacts-${this.job.attempt}.zip`);
  }

  #log(attempt: number): string {
    return join(this.#folder, `log-${attempt}.txt`);
  }
}

async function* capped(bytes: Readable, maxBytes: number): AsyncGenerator<Buffer> {
  let size = 0;
  // The request must outlive the error, to carry the answer.
  for await (const chunk of bytes.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > maxBytes) throw new TooLargeError(`The limit is ${maxBytes.toLocaleString('en')} bytes.`);
    yield chunk;
  }
}
