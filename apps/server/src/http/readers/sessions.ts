import { randomBytes } from 'node:crypto';
import type { SignedInUser } from '@perfbot/forge';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import type { Links } from '../../links.js';
import { PrivateCookie } from './cookies.js';

/** No longer than a forge lets a person's token live. */
const SESSION_SECONDS = 8 * 3600;
const MAX_SESSIONS = 10_000;
const MAX_PER_PERSON = 20;

export interface Session {
  id: string;
  forge: string;
  user: SignedInUser;
}

/** Who is signed in. It is kept in memory, so that nobody's token is ever on disk. */
export class Sessions {
  readonly cookie: PrivateCookie;
  readonly #sessions = new LRUCache<string, Session>({
    max: MAX_SESSIONS,
    ttl: SESSION_SECONDS * 1000,
    ttlAutopurge: true,
  });

  constructor(links: Links) {
    this.cookie = new PrivateCookie(links, 'perfbot-session', SESSION_SECONDS);
  }

  /** The cookie holds an id for each forge at which its browser has signed in. */
  of(request: FastifyRequest): Session[] {
    return (this.cookie.read(request)?.split('.') ?? []).flatMap((id) => this.#sessions.peek(id) ?? []);
  }

  /** It takes the place of the browser's earlier one at that forge. */
  begin(forge: string, user: SignedInUser, reply: FastifyReply): void {
    for (const earlier of this.of(reply.request)) if (earlier.forge === forge) this.end(earlier);
    const newestFirst = [...this.#sessions.values()].filter(
      (one) => one.forge === forge && one.user.login === user.login,
    );
    for (const session of newestFirst.slice(MAX_PER_PERSON - 1)) this.end(session);
    const id = randomBytes(32).toString('base64url');
    this.#sessions.set(id, { id, forge, user });
    this.cookie.write(reply, [...this.of(reply.request).map((other) => other.id), id].join('.'));
  }

  end({ id }: Session): void {
    this.#sessions.delete(id);
  }
}
