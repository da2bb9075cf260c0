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

/** At most one for each forge, and none for an anonymous visitor. A token is shown to one forge only. */
export function readersOf(
  { forges, sessions }: { forges: Forges; sessions: Sessions },
  request: FastifyRequest,
): Reader[] {
  const token = /^(?:bearer|token) +([^ ]+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
  const claims = forges.all.flatMap((forge) => {
    const holder = forge.tokenHolder(token);
    return holder ? [{ forge: forge.kind.key, holder }] : [];
  });
  const claim = claims.find(({ holder }) => !holder.isGuess) ?? claims[0];
  if (claim) return [{ ...claim, id: createHash('sha256').update(token).digest('hex'), session: null }];
  return sessions
    .of(request)
    .map((session) => ({ id: session.id, forge: session.forge, holder: session.user, session }));
}
