import { randomBytes } from 'node:crypto';
import { ForgeError, type ForgeKind, type SignIn, type SignInAttempt } from '@perfbot/forge';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { HttpError } from '../http-error.js';
import type { Site } from '../site.js';
import { PrivateCookie } from './cookies.js';

const ATTEMPT_SECONDS = 600;

/** A path of this server, in which no browser can find another host. */
const nextSchema = z
  .string()
  .max(1500)
  .regex(/^(\/[\w%.~!*'()+,=@:-]+)*\/?(\?[!-[\]-~]*)?$/)
  .startsWith('/')
  .catch('/');
const callbackSchema = z.object({ state: z.string(), code: z.string(), error: z.string() }).partial();

export function addSignInRoutes(scope: FastifyInstance, { links, sessions, signInForge, log }: Site): void {
  // The page to return to stays in the cookie: it may be a run's link, which the forge has no need of.
  const pending = new PrivateCookie(links, 'perfbot-sign-in', ATTEMPT_SECONDS);
  const attemptOf = (state: string, verifier: string): SignInAttempt => ({
    callbackUrl: links.signInCallback,
    state,
    verifier,
  });
  function requireSignIn(): { signIn: SignIn; kind: ForgeKind } {
    if (!signInForge?.signIn) throw new HttpError(404, "This server's operator has not set up signing in.");
    return { signIn: signInForge.signIn, kind: signInForge.kind };
  }

  scope.get<{ Querystring: { next?: unknown } }>('/sign-in', (request, reply) => {
    const attempt = attemptOf(randomText(), randomText());
    const url = requireSignIn().signIn.authorizeUrl(attempt);
    pending.write(reply, [attempt.state, attempt.verifier, nextSchema.parse(request.query.next)].join(' '));
    return reply.redirect(url);
  });

  scope.get('/sign-in/callback', async (request, reply) => {
    const { signIn, kind } = requireSignIn();
    const answer = callbackSchema.parse(request.query);
    const [state, verifier, path] = pending.read(request)?.split(' ') ?? [];
    if (!state || !verifier || answer.state !== state) {
      throw new HttpError(400, `This sign-in has expired, or did not begin in this browser at ${links.root()}.`);
    }
    pending.clear(reply);
    const next = links.prefix + nextSchema.parse(path);
    // Not back to the page, which might send them straight to the forge again.
    if (answer.error === 'access_denied') return reply.redirect(`${links.prefix}/`);
    if (!answer.code)
      throw new HttpError(502, `${kind.name} didn't sign you in: ${answer.error ?? 'it sent no code'}.`);

    const user = await signIn.redeem(answer.code, attemptOf(state, verifier)).catch((err: unknown) => {
      if (!(err instanceof ForgeError)) throw err;
      log.warn({ err }, 'A sign-in failed');
      throw new HttpError(502, `You couldn't be signed in. ${err.message}`);
    });
    const earlier = sessions.of(request);
    if (earlier) sessions.end(earlier);
    sessions.begin(kind.key, user, reply);
    return reply.redirect(next);
  });

  scope.addContentTypeParser('application/x-www-form-urlencoded', (_request, _body, done) => done(null));
  scope.post('/sign-out', (request, reply) => {
    // Another site's form comes with no cookie, and so ends nothing.
    const session = sessions.of(request);
    if (session) {
      sessions.end(session);
      sessions.cookie.clear(reply);
    }
    return reply.redirect(`${links.prefix}/`, 303);
  });
}

function randomText(): string {
  return randomBytes(32).toString('base64url');
}
