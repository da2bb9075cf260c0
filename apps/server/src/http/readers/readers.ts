import { createHash } from 'node:crypto';
import type { TokenHolder } from '@perfbot/forge';
import type { FastifyRequest } from 'fastify';
import type { Forges } from '../../forges.js';
import type { Session, Sessions } from './sessions.js';

/** Someone who has signed in, or a script with a forge's token. */
export interface Reader {
  /** The same for each of their requests. */
  id: string;
  /** The key of the one forge that knows them. */
  forge: string;
  holder: TokenHolder;
  session: Session | null;
}

export class Readers {
  constructor(
    private readonly sessions: Sessions,
    private readonly forges: Forges,
  ) {}

  /** Null for an anonymous visitor. */
  of(request: FastifyRequest): Reader | null {
    const token = /^(?:bearer|token) +([^ ]+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
    for (const forge of this.forges.all) {
      const holder = forge.tokenHolder(token);
      if (holder)
        return { id: createHash('sha256').update(token).digest('hex'), forge: forge.kind.key, holder, session: null };
    }
    const session = this.sessions.of(request);
    return session && { id: session.id, forge: session.forge, holder: session.user, session };
  }
}
