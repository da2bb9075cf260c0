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

/** Null for an anonymous visitor. */
export function readerOf(
  { forges, sessions }: { forges: Forges; sessions: Sessions },
  request: FastifyRequest,
): Reader | null {
  const token = /^(?:bearer|token) +([^ ]+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
  for (const forge of forges.all) {
    const holder = forge.tokenHolder(token);
    if (holder)
      return { id: createHash('sha256').update(token).digest('hex'), forge: forge.kind.key, holder, session: null };
  }
  const session = sessions.of(request);
  return session && { id: session.id, forge: session.forge, holder: session.user, session };
}
