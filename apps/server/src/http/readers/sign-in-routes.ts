import { randomBytes } from 'node:crypto';
import { ForgeError, type ForgeKind, type SignIn, type SignInAttempt } from '@perfbot/forge';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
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

export function addSignInRoutes(scope: FastifyInstance, { links, sessions, forges, log }: Site): void {
  // The page to return to stays in the cookie: it may be a run's link, which the forge has no need of.
  const pending = new PrivateCookie(links, 'perfbot-sign-in', ATTEMPT_SECONDS);
  const attemptOf = (kind: ForgeKind, state: string, verifier: string): SignInAttempt => ({
    callbackUrl: links.signInCallback(kind),
    state,
    verifier,
  });
  /** By default, the first at which people can. */
  function requireSignIn(key: unknown): { signIn: SignIn; kind: ForgeKind } {
    const forge = forges.all.find(({ signIn, kind }) => signIn && (key ?? kind.key) === kind.key);
    if (!forge?.signIn) throw new HttpError(404, "This server's operator has not set up signing in.");
    return { signIn: forge.signIn, kind: forge.kind };
  }

  scope.get<{ Querystring: { next?: unknown; forge?: unknown } }>('/sign-in', ({ query }, reply) => {
    const { signIn, kind } = requireSignIn(query.forge);
    const attempt = attemptOf(kind, randomText(), randomText());
    pending.write(reply, [kind.key, attempt.state, attempt.verifier, nextSchema.parse(query.next)].join(' '));
    return reply.redirect(signIn.authorizeUrl(attempt));
  });

  async function finish(key: string, request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const { signIn, kind } = requireSignIn(key);
    const answer = callbackSchema.parse(request.query);
    const [begunAt, state, verifier, path] = pending.read(request)?.split(' ') ?? [];
    if (begunAt !== key || !state || !verifier || answer.state !== state) {
      throw new HttpError(400, `This sign-in has expired, or did not begin in this browser at ${links.root()}.`, key);
    }
    pending.clear(reply);
    const next = links.prefix + nextSchema.parse(path);
    // Not back to the page, which might send them straight to the forge again.
    if (answer.error === 'access_denied') return reply.redirect(`${links.prefix}/`);
    if (!answer.code)
      throw new HttpError(502, `${kind.name} didn't sign you in: ${answer.error ?? 'it sent no code'}.`, key);

    const user = await signIn.redeem(answer.code, attemptOf(kind, state, verifier)).catch((err: unknown) => {
      if (!(err instanceof ForgeError)) throw err;
      log.warn({ err }, 'A sign-in failed');
      throw new HttpError(502, `You couldn't be signed in. ${err.message}`, key);
    });
    sessions.begin(key, user, reply);
    return reply.redirect(next);
  }
  for (const { kind } of forges.all) scope.get(kind.callbackPath, (request, reply) => finish(kind.key, request, reply));

  scope.addContentTypeParser('application/x-www-form-urlencoded', (_request, _body, done) => done(null));
  scope.post('/sign-out', (request, reply) => {
    // Another site's form comes with no cookie, and so ends nothing.
    const own = sessions.of(request);
    for (const session of own) sessions.end(session);
    if (own.length > 0) sessions.cookie.clear(reply);
    return reply.redirect(`${links.prefix}/`, 303);
  });
}

function randomText(): string {
  return randomBytes(32).toString('base64url');
}
