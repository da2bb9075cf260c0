import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_LOG_BYTES, MAX_LOG_CHUNK_BYTES } from '@perfbot/contracts/worker';
import { maskSecrets } from '@perfbot/pipeline';

const GATHER_MS = 1000;
const FULL = '(The log is full. Further lines are left out.)\n';

/** A job's log: kept whole for the zip, and sent to the server as it grows. */
export class LogStream {
  readonly #lines: string[] = [];
  #size = 0;
  #sentLines = 0;
  #sentBytes = 0;
  #streaming: Promise<void> | null = null;
  readonly #closing = new AbortController();

  constructor(private readonly send: (offset: number, bytes: Buffer) => Promise<void>) {}

  get text(): string {
    return this.#lines.join('');
  }

  write(lines: string): void {
    if (this.#lines.at(-1) === FULL) return;
    const masked = maskSecrets(lines);
    this.#size += Buffer.byteLength(masked);
    this.#lines.push(this.#size + FULL.length > MAX_LOG_BYTES ? FULL : masked);
    this.#streaming ??= this.#stream();
  }

  /** Sends the rest. Never rejects: a log that can't be sent must not cost the result, and the zip has all of it. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#streaming;
    await this.#sendRest().catch(() => {});
  }

  /** What fails to go is sent with the next piece. */
  async #stream(): Promise<void> {
    const { signal } = this.#closing;
    do {
      await sleep(GATHER_MS, undefined, { signal })
        .then(() => this.#sendRest())
        .catch(() => {});
    } while (!signal.aborted && this.#sentLines < this.#lines.length);
    this.#streaming = null;
  }

  async #sendRest(): Promise<void> {
    const count = this.#lines.length;
    const bytes = Buffer.from(this.#lines.slice(this.#sentLines).join(''));
    for (let start = 0; start < bytes.length; start += MAX_LOG_CHUNK_BYTES) {
      await this.send(this.#sentBytes + start, bytes.subarray(start, start + MAX_LOG_CHUNK_BYTES));
    }
    this.#sentLines = count;
    this.#sentBytes += bytes.length;
  }
}
