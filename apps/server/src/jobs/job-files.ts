import { randomUUID } from 'node:crypto';
import { constants, createReadStream, createWriteStream, statSync } from 'node:fs';
import { mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Report } from '@perfbot/contracts';
import type { Job } from '../store/index.js';

export class TooLargeError extends Error {}

/** A job's log, zip and report. Each attempt has files of its own, so a worker that was given up can't spoil its successor's. */
export class JobFiles {
  constructor(
    private readonly dataDir: string,
    private readonly job: Job,
  ) {}

  get zipName(): string {
    return `${['perfbot', this.job.runId, ...(this.job.suite === null ? [] : [this.job.suite]), ...this.job.target].join('-')}.zip`;
  }

  get zipPath(): string {
    return join(this.#folder, `artifacts-${this.job.attempt}.zip`);
  }

  /** Writing at an offset makes a repeated piece harmless. */
  async writeLog(offset: number, bytes: Readable, maxBytes: number): Promise<void> {
    await mkdir(this.#folder, { recursive: true });
    const file = await open(this.#log(this.job.attempt), constants.O_WRONLY | constants.O_CREAT);
    await pipeline(capped(bytes, maxBytes), file.createWriteStream({ start: offset }));
  }

  /** Every attempt's, as far as it has got, or the bytes of that from `start` up to `end`. */
  readLog(start = 0, end = Number.POSITIVE_INFINITY): Readable {
    return Readable.from(this.#logBytes(start, end), { objectMode: false });
  }

  logSize(): number {
    return this.#logPieces().reduce((total, { size }) => total + size, 0);
  }

  /** It is kept beside the zip, which may be too large to arrive. */
  async writeReport(report: Report): Promise<void> {
    await mkdir(this.#folder, { recursive: true });
    await writeFile(this.#report, JSON.stringify(report));
  }

  /** As JSON. Null until the job has ended with one. */
  async readReport(): Promise<string | null> {
    if (this.job.state !== 'done' && this.job.state !== 'failed') return null;
    return readFile(this.#report, 'utf8').catch(() => null);
  }

  async writeZip(bytes: Readable, maxBytes: number): Promise<void> {
    await mkdir(this.#folder, { recursive: true });
    const partial = join(this.#folder, `${randomUUID()}.partial`);
    try {
      await pipeline(capped(bytes, maxBytes), createWriteStream(partial));
      await rename(partial, this.zipPath);
    } finally {
      await rm(partial, { force: true });
    }
  }

  /** Null when there is none. */
  zipSize(): Promise<number | null> {
    return stat(this.zipPath).then(
      ({ size }) => size,
      () => null,
    );
  }

  readZip(): Readable {
    return createReadStream(this.zipPath);
  }

  async bytes(): Promise<number> {
    const names = await readdir(this.#folder).catch(() => []);
    const sizes = await Promise.all(names.map((name) => stat(join(this.#folder, name)).catch(() => null)));
    return sizes.reduce((total, found) => total + (found?.size ?? 0), 0);
  }

  remove(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true });
  }

  /** What a server that was killed in mid-upload has left. */
  async removePartials(): Promise<void> {
    for (const name of await readdir(this.#folder).catch(() => [])) {
      if (name.endsWith('.partial')) await rm(join(this.#folder, name), { force: true });
    }
  }

  async *#logBytes(start: number, end: number): AsyncGenerator<Buffer> {
    let offset = 0;
    for (const { source, size } of this.#logPieces()) {
      const [from, to] = [Math.max(0, start - offset), Math.min(size, end - offset)];
      offset += size;
      if (from >= to) continue;
      if (typeof source === 'string') yield* createReadStream(source, { start: from, end: to - 1 });
      else yield source.subarray(from, to);
    }
  }

  /** Each attempt's file, and the headings between them. */
  #logPieces(): { source: string | Buffer; size: number }[] {
    return Array.from({ length: this.job.attempt }, (_, index) => {
      const heading = Buffer.from(index > 0 ? `\n===== Attempt ${index + 1} =====\n` : '');
      const path = this.#log(index + 1);
      return [
        { source: heading, size: heading.length },
        { source: path, size: statSync(path, { throwIfNoEntry: false })?.size ?? 0 },
      ];
    }).flat();
  }

  get #folder(): string {
    return join(this.dataDir, 'jobs', String(this.job.id));
  }

  get #report(): string {
    return join(this.#folder, `report-${this.job.attempt}.json`);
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
