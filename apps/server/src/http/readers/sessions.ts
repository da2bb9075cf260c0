import { randomBytes } from 'node:crypto';
import type { SignedInUser } from '@perfbot/github';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Links } from '../../links.js';
import { PrivateCookie } from './cookies.js';

/** As long as GitHub lets a person's token live. */
const SESSION_SECONDS = 8 * 3600;
const MAX_SESSIONS = 10_000;
const MAX_PER_PERSON = 20;

export interface Session {
  id: string;
  user: SignedInUser;
  endsAt: number;
}

/** Who is signed in. It is kept in memory, so that nobody's token is ever on disk. */
export class Sessions {
  readonly cookie: PrivateCookie;
  readonly #sessions = new Map<string, Session>();

  constructor(links: Links) {
    this.cookie = new PrivateCookie(links, 'perfbot-session', SESSION_SECONDS);
  }

  of(request: FastifyRequest): Session | null {
    const session = this.#sessions.get(this.cookie.read(request) ?? '');
    return session && session.endsAt > Date.now() ? session : null;
  }

  begin(user: SignedInUser, reply: FastifyReply): void {
    const now = Date.now();
    const all = [...this.#sessions.values()];
    const surplus = [
      ...all.filter(({ endsAt }) => endsAt <= now),
      ...all.filter((session) => session.user.login === user.login).slice(0, 1 - MAX_PER_PERSON),
      ...all.slice(0, 1 - MAX_SESSIONS),
    ];
    for (const session of surplus) this.end(session);
    const id = randomBytes(32).toString('base64url');
    this.#sessions.set(id, { id, user, endsAt: now + SESSION_SECONDS * 1000 });
    this.cookie.write(reply, id);
  }

  end({ id }: Session): void {
    this.#sessions.delete(id);
  }
}
