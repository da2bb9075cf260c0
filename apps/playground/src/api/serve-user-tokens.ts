import { stringify } from 'node:querystring';
import type { FastifyInstance } from 'fastify';
import type { Model } from '../model/model.js';
import { userTokenSeconds } from '../model/user-grants.js';

type Fields = Record<string, string | undefined>;

/** Trades a code for a person's token. As on GitHub, a refusal has status 200, and JSON comes only on request. */
export function serveUserTokens(server: FastifyInstance, model: Model): void {
  server.post<{ Body: Fields | undefined; Querystring: Fields }>('/login/oauth/access_token', (request, reply) => {
    const answer = redeem(model, { ...request.query, ...request.body });
    if (request.headers.accept?.includes('application/json')) return reply.send(answer);
    return reply.type('application/x-www-form-urlencoded').send(stringify(answer));
  });
}

function redeem({ userGrants }: Model, fields: Fields): Record<string, string | number> {
  const refuse = (error: string, error_description: string): Record<string, string> => ({ error, error_description });
  if (fields.client_id !== userGrants.clientId || fields.client_secret !== userGrants.clientSecret) {
    return refuse('incorrect_client_credentials', 'The client_id and/or client_secret passed are incorrect.');
  }
  if (fields.redirect_uri !== undefined && fields.redirect_uri !== userGrants.callbackUrl) {
    return refuse('redirect_uri_mismatch', 'The redirect_uri MUST match the registered callback URL.');
  }
  const token = userGrants.redeem(String(fields.code), String(fields.code_verifier));
  if (token === null) return refuse('bad_verification_code', 'The code passed is incorrect or expired.');
  return { access_token: token, expires_in: userTokenSeconds, scope: '', token_type: 'bearer' };
}
