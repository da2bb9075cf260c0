import { verify } from 'node:crypto';
import { z } from 'zod';
import { Refusal } from '../refusal.js';
import type { Account, App } from '../world/records.js';
import type { Token } from '../world/tokens.js';
import type { World } from '../world/world.js';

export type Caller =
  { kind: 'anonymous' } | { kind: 'app' } | { kind: 'installation'; token: Token } | { kind: 'user'; person: Account };

const headerSchema = z.object({ alg: z.literal('RS256') });
const claimsSchema = z.object({ iss: z.union([z.string(), z.int()]), iat: z.int(), exp: z.int() });
const longestLifeSeconds = 600;

export function authenticate(world: World, authorization: string | undefined): Caller {
  if (authorization === undefined) return { kind: 'anonymous' };
  const [, scheme = '', credential = ''] = /^(bearer|token) +(\S+)$/i.exec(authorization) ?? [];
  const token = world.tokens.find(credential);
  if (token) return { kind: 'installation', token };
  const person = world.userGrants.personOf(credential) ?? world.tokens.ownerOf(credential);
  if (person) return { kind: 'user', person };
  if (scheme.toLowerCase() !== 'bearer' || /^gh[psu]_/.test(credential)) throw new Refusal(401, 'Bad credentials');
  verifyJwt(world.app, credential);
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
