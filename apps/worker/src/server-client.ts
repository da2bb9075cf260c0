import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import {
  type Assignment,
  assignmentSchema,
  type Ending,
  GIT_RELAY,
  type Heartbeat,
  type HeartbeatAnswer,
  heartbeatAnswerSchema,
  type Lease,
  type RedisAccess,
  type Registration,
  redisAccessSchema,
  SESSION_HEADER,
  WORKER_API,
  WORKER_HEADER,
} from '@perfbot/contracts/worker';
import { requestByProxy } from '@perfbot/http';
import pRetry from 'p-retry';
import { z } from 'zod';

/** How long a connection may be silent. A large upload may take any time, as long as it moves. */
const SILENCE_MS = 30_000;

class ServerError extends Error {
  constructor(
    message: string,
    /** 0 when there was no answer. */
    readonly status: number,
  ) {
    super(message);
  }
}

/** Repeats a call while the server is away, so that its restart costs no work. Rejects when the signal aborts. */
export function retry<T>(call: () => Promise<T>, signal: AbortSignal, maxRetryTime = 30 * 60_000): Promise<T> {
  const shouldRetry = ({ error }: { error: Error }): boolean =>
    error instanceof ServerError && ([0, 408, 429].includes(error.status) || error.status >= 500);
  return pRetry(call, { retries: Infinity, minTimeout: 200, maxTimeout: 5000, maxRetryTime, shouldRetry, signal });
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ServerError && error.status === status;
}

/** The worker's side of the protocol that `@perfbot/contracts/worker` describes. Each method is one try. */
export class ServerClient {
  readonly #session = randomUUID();

  constructor(
    private readonly serverUrl: string,
    private readonly token: string,
    private readonly name: string,
    private readonly api: string = WORKER_API,
  ) {}

  get gitRelay(): string {
    return this.serverUrl.replace(/\/+$/, '') + GIT_RELAY;
  }

  /** False where the server takes no workers but its own. */
  async takesWorkers(signal: AbortSignal): Promise<boolean> {
    return z.object({ takesWorkers: z.boolean() }).parse(await this.#post('/hello', {}, signal)).takesWorkers;
  }

  /** Null where this worker may not use Redis. */
  async findRedis(signal: AbortSignal): Promise<RedisAccess | null> {
    const answer = redisAccessSchema.or(z.object({ redis: z.null() })).parse(await this.#post('/queue', {}, signal));
    return answer.redis === null ? null : answer;
  }

  async takeOffers(signal: AbortSignal): Promise<number[]> {
    return z.object({ jobIds: z.array(z.number().int()) }).parse(await this.#post('/offers', {}, signal)).jobIds;
  }

  async register(registration: Registration, signal: AbortSignal): Promise<void> {
    await this.#post('/register', registration, signal);
  }

  async heartbeat(heartbeat: Heartbeat, signal: AbortSignal): Promise<HeartbeatAnswer> {
    return heartbeatAnswerSchema.parse(await this.#post('/heartbeat', heartbeat, signal));
  }

  async leave(signal: AbortSignal): Promise<void> {
    await this.#post('/leave', {}, signal);
  }

  async claim(jobId: number, signal: AbortSignal): Promise<Assignment> {
    return assignmentSchema.parse(await this.#post(`/jobs/${jobId}/claim`, {}, signal));
  }

  async fetchToken(lease: Lease, signal: AbortSignal): Promise<string> {
    return z.object({ token: z.string() }).parse(await this.#post(`${pathOf(lease)}/token`, {}, signal)).token;
  }

  async writeLog(lease: Lease, offset: number, bytes: Buffer, signal: AbortSignal): Promise<void> {
    await this.#send('PUT', `${pathOf(lease)}/log?offset=${offset}`, bytes, signal);
  }

  async uploadZip(lease: Lease, path: string, signal: AbortSignal): Promise<void> {
    const file = createReadStream(path);
    await this.#send('PUT', `${pathOf(lease)}/zip`, file, signal).finally(() => file.destroy());
  }

  async end(lease: Lease, ending: Ending, signal: AbortSignal): Promise<void> {
    await this.#post(`${pathOf(lease)}/end`, ending, signal);
  }

  async #post(path: string, body: object, signal: AbortSignal): Promise<unknown> {
    return JSON.parse(await this.#send('POST', path, JSON.stringify(body), signal));
  }

  async #send(method: string, path: string, body: string | Buffer | Readable, signal: AbortSignal): Promise<string> {
    const url = this.serverUrl.replace(/\/+$/, '') + this.api + path;
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': typeof body === 'string' ? 'application/json' : 'application/octet-stream',
      [WORKER_HEADER]: this.name,
      [SESSION_HEADER]: this.#session,
    };
    let status: number;
    let answer: string;
    try {
      const limits = { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS };
      const response = await requestByProxy(url, { method, headers, body, signal, ...limits });
      status = response.statusCode;
      answer = await response.body.text();
    } catch (error) {
      signal.throwIfAborted();
      throw new ServerError(`Can't reach the server at ${this.serverUrl}: ${(error as Error).message}`, 0);
    }
    if (status === 200) return answer;
    throw new ServerError(`The server at ${this.serverUrl} answered ${status}: ${reasonIn(answer)}`, status);
  }
}

function pathOf({ jobId, attempt }: Lease): string {
  return `/jobs/${jobId}/${attempt}`;
}

function reasonIn(answer: string): string {
  try {
    return z.object({ error: z.string() }).parse(JSON.parse(answer)).error;
  } catch {
    // A proxy's page, most likely.
    return answer.slice(0, 200);
  }
}
