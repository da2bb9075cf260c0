import { createHash } from 'node:crypto';
import type { SignInAttempt } from '../forge.js';

/** What begins OAuth's flow for a code, with PKCE. */
export function authorizeQuery(client_id: string, attempt: SignInAttempt, more = {}): URLSearchParams {
  const { callbackUrl: redirect_uri, state, verifier } = attempt;
  const code_challenge = createHash('sha256').update(verifier).digest('base64url');
  return new URLSearchParams({
    client_id,
    redirect_uri,
    state,
    code_challenge,
    code_challenge_method: 'S256',
    ...more,
  });
}
