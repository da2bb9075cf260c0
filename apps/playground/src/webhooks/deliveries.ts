import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import type { Watchers } from '../model/watchers.js';
import { found } from '../refusal.js';
import type { Delivery } from '../types.js';

export interface Webhook {
  event: string;
  payload: Record<string, unknown>;
  installationId: number | null;
  repositoryId: number | null;
}

interface Message extends Omit<Webhook, 'payload'>, Pick<Delivery, 'guid' | 'action' | 'headers' | 'body'> {}

export interface Attempt extends Message, Delivery {
  url: string | null;
  status: string;
  deliveredAt: Date;
  seconds: number;
  response: { headers: Record<string, string>; payload: string | null };
}

const answerWithinMs = 10_000;

/** Signs and sends webhooks. Like GitHub, it tries once, and sends again only when asked. */
export class Deliveries {
  url: string | null = null;
  readonly secret = randomBytes(24).toString('hex');
  readonly attempts: Attempt[] = [];
  private held: Message[] | null = null;
  private readonly underWay = new Map<Promise<Attempt>, AbortController>();
  private closed = false;
  // GitHub's delivery ids are beyond what a JavaScript number holds exactly.
  private lastId = BigInt(Date.now()) * 2_000_000n;

  constructor(
    private readonly appId: number,
    private readonly watchers: Watchers,
  ) {}

  send({ payload, ...webhook }: Webhook): void {
    const guid = randomUUID();
    const body = JSON.stringify(payload);
    const sign = (hash: string): string => `${hash}=${createHmac(hash, this.secret).update(body).digest('hex')}`;
    const headers = {
      accept: '*/*',
      'content-type': 'application/json',
      'user-agent': 'GitHub-Hookshot/playground',
      'x-github-delivery': guid,
      'x-github-event': webhook.event,
      'x-github-hook-id': String(this.appId),
      'x-github-hook-installation-target-id': String(this.appId),
      'x-github-hook-installation-target-type': 'integration',
      'x-hub-signature': sign('sha1'),
      'x-hub-signature-256': sign('sha256'),
    };
    const action = typeof payload.action === 'string' ? payload.action : null;
    const message = { ...webhook, guid, action, headers, body };
    this.watchers.report({ kind: 'webhook', event: webhook.event, guid, payload: JSON.parse(body) });
    if (this.held) this.held.push(message);
    else void this.attempt(message, false);
  }

  redeliver(guid: string): Promise<Attempt> {
    const first = this.attempts.find((attempt) => attempt.guid === guid);
    return this.attempt(found(first, `No delivery has the guid ${guid}`), true);
  }

  hold(): void {
    this.held ??= [];
  }

  async release(newestFirst: boolean): Promise<void> {
    const messages = this.held ?? [];
    this.held = null;
    for (const message of newestFirst ? messages.toReversed() : messages) await this.attempt(message, false);
  }

  /** Runs an action, then waits for the deliveries that began during it. Earlier ones may be waiting for this action. */
  async after<T>(action: () => T | Promise<T>): Promise<T> {
    const earlier = new Set(this.underWay.keys());
    const result = await action();
    await Promise.all([...this.underWay.keys()].filter((attempt) => !earlier.has(attempt)));
    return result;
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const controller of this.underWay.values()) controller.abort(new Error('the playground was closed'));
    await Promise.all(this.underWay.keys());
  }

  private attempt(message: Message, redelivery: boolean): Promise<Attempt> {
    const deliveredAt = new Date();
    const url = this.closed ? null : this.url;
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(new Error('timed out')), answerWithinMs);
    const done = post(url, message, controller.signal).then((outcome) => {
      clearTimeout(timer);
      const seconds = (Date.now() - deliveredAt.getTime()) / 1000;
      const attempt = { ...message, ...outcome, id: String(++this.lastId), url, redelivery, deliveredAt, seconds };
      this.attempts.push(attempt);
      this.underWay.delete(done);
      this.watchers.changed();
      return attempt;
    });
    this.underWay.set(done, controller);
    return done;
  }
}

type Outcome = Pick<Attempt, 'status' | 'statusCode' | 'response'>;

async function post(url: string | null, { headers, body }: Message, signal: AbortSignal): Promise<Outcome> {
  const unanswered = (status: string): Outcome => ({ status, statusCode: 0, response: { headers: {}, payload: null } });
  if (url === null) return unanswered('no webhook URL');
  try {
    // Each delivery has its own connection, so a receiver that restarts never meets a stale one.
    const options = { method: 'POST', headers: { ...headers, connection: 'close' }, body, signal };
    const response = await fetch(url, { ...options, redirect: 'manual' });
    return {
      status: response.ok ? 'OK' : `Invalid HTTP Response: ${response.status}`,
      statusCode: response.status,
      response: { headers: Object.fromEntries(response.headers), payload: await response.text() },
    };
  } catch {
    return unanswered(signal.aborted ? signal.reason.message : 'failed to connect to host');
  }
}
