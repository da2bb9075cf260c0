import { createHash } from 'node:crypto';
import type { TokenHolder } from '@perfbot/github';
import type { FastifyRequest } from 'fastify';
import type { Session, Sessions } from './sessions.js';

/** Only GitHub's own kinds of token: what a proxy puts in the same header must not be sent on to GitHub. */
const AUTHORIZATION = /^(?:bearer|token) +(gh[opsu]_[\w.-]+|github_pat_\w+|[\da-f]{40})$/i;

/** Someone who has signed in, or a script with a GitHub token. */
export interface Reader {
  /** The same for each of their requests. */
  id: string;
  holder: TokenHolder;
  session: Session | null;
}

export class Readers {
  constructor(
    private readonly sessions: Sessions,
    private readonly connect: (token: string) => TokenHolder,
  ) {}

  /** Null for an anonymous visitor. */
  of(request: FastifyRequest): Reader | null {
    const token = AUTHORIZATION.exec(request.headers.authorization ?? '')?.[1];
    if (token)
      return { id: createHash('sha256').update(token).digest('hex'), holder: this.connect(token), session: null };
    const session = this.sessions.of(request);
    return session && { id: session.id, holder: session.user, session };
  }
}
