import { verify } from 'node:crypto';
import { z } from 'zod';
import type { Model } from '../model/model.js';
import type { Account, App } from '../model/records.js';
import type { Token } from '../model/tokens.js';
import { Refusal } from '../refusal.js';

export type Caller =
  { kind: 'anonymous' } | { kind: 'app' } | { kind: 'installation'; token: Token } | { kind: 'user'; person: Account };

const headerSchema = z.object({ alg: z.literal('RS256') });
const claimsSchema = z.object({ iss: z.union([z.string(), z.int()]), iat: z.int(), exp: z.int() });
const longestLifeSeconds = 600;

export function authenticate(model: Model, authorization: string | undefined): Caller {
  if (authorization === undefined) return { kind: 'anonymous' };
  const [, scheme = '', credential = ''] = /^(bearer|token) +(\S+)$/i.exec(authorization) ?? [];
  const token = model.tokens.find(credential);
  if (token) return { kind: 'installation', token };
  const person = model.userGrants.personOf(credential) ?? model.tokens.ownerOf(credential);
  if (person) return { kind: 'user', person };
  if (scheme.toLowerCase() !== 'bearer' || /^gh[psu]_/.test(credential)) throw new Refusal(401, 'Bad credentials');
  verifyJwt(model.app, credential);
  return { kind: 'app' };
}

function verifyJwt(app: App, jwt: string): void {
  const [, header = '', payload = '', signature = ''] = /^([\w-]+)\.([\w-]+)\.([\w-]+)$/.exec(jwt) ?? [];
  const claims = decodePart(claimsSchema, payload);
  const signed = verify(
    'sha256',
    Buffer.from(`${header}.${payload}`),
    app.publicKey,
    Buffer.from(signature, 'base64url'),
  );
  if (!signed || !claims || !decodePart(headerSchema, header) || String(claims.iss) !== String(app.id)) {
    throw new Refusal(401, 'A JSON web token could not be decoded');
  }

  // Octokit recognises a wrong clock by GitHub's exact words.
  const now = Date.now() / 1000;
  if (claims.exp <= now) {
    throw new Refusal(
      401,
      "'Expiration time' claim ('exp') must be a numeric value representing the future time at which the assertion expires",
    );
  }
  if (claims.exp > now + longestLifeSeconds) {
    throw new Refusal(401, "'Expiration time' claim ('exp') is too far in the future");
  }
  if (claims.iat > now) {
    throw new Refusal(
      401,
      "'Issued at' claim ('iat') must be an Integer representing the time that the assertion was issued",
    );
  }
}

function decodePart<T>(schema: z.ZodType<T>, part: string): T | undefined {
  try {
    return schema.parse(JSON.parse(Buffer.from(part, 'base64url').toString()));
  } catch {
    return undefined;
  }
}
