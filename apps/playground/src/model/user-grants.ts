import { createHash, randomBytes } from 'node:crypto';
import type { Account } from './records.js';

/** What a person agreed to on the page, until the App trades its code for a token. */
interface Consent {
  person: Account;
  /** The SHA-256 of a secret that the App must show with the code. */
  challenge: string | null;
}

const codeLifetimeMs = 10 * 60_000;
export const userTokenSeconds = 8 * 3600;

/** The App's side of signing in: its client, its callback, and what people have granted it. */
export class UserGrants {
  readonly clientId = `Iv23${randomBytes(8).toString('hex')}`;
  readonly clientSecret = randomBytes(20).toString('hex');
  callbackUrl: string | null = null;
  private readonly codes = new Map<string, Consent & { expiresAt: number }>();
  private readonly tokens = new Map<string, { person: Account; expiresAt: number }>();

  issueCode(consent: Consent): string {
    const code = randomBytes(10).toString('hex');
    this.codes.set(code, { ...consent, expiresAt: Date.now() + codeLifetimeMs });
    return code;
  }

  /** A code is good for one try. */
  redeem(code: string, verifier: string): string | null {
    const consent = this.codes.get(code);
    this.codes.delete(code);
    if (!consent || consent.expiresAt < Date.now()) return null;
    const proof = createHash('sha256').update(verifier).digest('base64url');
    if (consent.challenge !== null && consent.challenge !== proof) return null;
    const token = `ghu_${randomBytes(18).toString('hex')}`;
    this.tokens.set(token, { person: consent.person, expiresAt: Date.now() + userTokenSeconds * 1000 });
    return token;
  }

  personOf(token: string): Account | undefined {
    const grant = this.tokens.get(token);
    return grant && grant.expiresAt > Date.now() ? grant.person : undefined;
  }

  revoke(person: Account): void {
    for (const [token, grant] of this.tokens) if (grant.person === person) this.tokens.delete(token);
  }
}
