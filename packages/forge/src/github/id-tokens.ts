import { fetchByProxy } from '@perfbot/http';
import type { createRemoteJWKSet } from 'jose';
import { z } from 'zod';
import { ForgeError } from '../forge-error.js';

const claimsSchema = z.object({
  repository_id: z.string(),
  workflow_ref: z.string(),
  event_name: z.string(),
  run_id: z.string().regex(/^\d+$/),
  run_attempt: z.string(),
  runner_environment: z.string().optional(),
});

/** Errors of the library that say nothing of the token. */
const OF_THE_KEYS = /^ERR_(JOSE_GENERIC|JWKS_(TIMEOUT|INVALID))$/;

export function issuerOf(apiUrl: string): string {
  const { hostname, origin } = new URL(apiUrl);
  if (hostname === 'api.github.com') return 'https://token.actions.githubusercontent.com';
  const tenant = /^api\.([\w-]+\.ghe\.com)$/.exec(hostname)?.[1];
  return tenant ? `https://token.actions.${tenant}` : `${origin}/_services/token`;
}

/** Checks the OIDC tokens with which a run of a workflow proves which run it is. */
export class IdTokens {
  readonly #issuer: string;
  #keys: ReturnType<typeof createRemoteJWKSet> | undefined;

  constructor(apiUrl: string) {
    this.#issuer = issuerOf(apiUrl);
  }

  async verify(token: string, audience: string): Promise<z.infer<typeof claimsSchema>> {
    const { jwtVerify, errors } = await import('jose');
    const options = {
      issuer: this.#issuer,
      audience,
      algorithms: ['RS256'],
      requiredClaims: ['exp'],
      clockTolerance: 60,
    };
    const { payload } = await jwtVerify(token, await this.#keySet(), options).catch((error: Error) => {
      if (!(error instanceof errors.JOSEError) || OF_THE_KEYS.test(error.code)) throw this.#unanswered(error);
      throw new ForgeError(`The token is not valid: ${error.message}.`, 'refused');
    });
    const { data } = claimsSchema.safeParse(payload);
    if (!data) throw new ForgeError('The token is not of a run of a workflow.', 'refused');
    return data;
  }

  async loadKeys(): Promise<void> {
    await (await this.#keySet()).reload().catch((error: Error) => {
      throw this.#unanswered(error);
    });
  }

  /** The library is loaded late, since most programs that have this package never need it. */
  async #keySet(): Promise<ReturnType<typeof createRemoteJWKSet>> {
    const { createRemoteJWKSet, customFetch } = await import('jose');
    this.#keys ??= createRemoteJWKSet(new URL(`${this.#issuer}/.well-known/jwks`), { [customFetch]: fetchByProxy });
    return this.#keys;
  }

  #unanswered({ message }: Error): ForgeError {
    return new ForgeError(`Can't get the keys of ${this.#issuer}: ${message}`, 'unavailable');
  }
}
