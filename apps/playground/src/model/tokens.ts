import { randomBytes } from 'node:crypto';
import type { AppPermissions } from '../types.js';
import type { Account, Installation, RepositoryRecord } from './records.js';

export interface Scope {
  installation: Installation;
  /** Null for all that the installation has, now and later. */
  repositories: RepositoryRecord[] | null;
  permissions: AppPermissions;
}

export interface Token extends Scope {
  value: string;
  expiresAt: Date;
}

const lifetimeMs = 60 * 60 * 1000;

export class Tokens {
  private readonly issued = new Map<string, Token>();
  private readonly personal = new Map<string, Account>();

  issuePersonal(person: Account): string {
    const value = `ghp_${randomBytes(18).toString('hex')}`;
    this.personal.set(value, person);
    return value;
  }

  ownerOf(value: string): Account | undefined {
    return this.personal.get(value);
  }

  issue(appId: number, scope: Scope): Token {
    // The long form, `ghs_APPID_JWT`, with the dots, dashes and underscores that a redaction has to allow for.
    const value = `ghs_${appId}_${[27, 240, 64].map((size) => randomBytes(size).toString('base64url')).join('.')}`;
    const token = { ...scope, value, expiresAt: new Date(Date.now() + lifetimeMs) };
    this.issued.set(value, token);
    return token;
  }

  find(value: string): Token | undefined {
    const token = this.issued.get(value);
    const alive = token && token.expiresAt.getTime() > Date.now() && token.installation.repositories.size > 0;
    return alive ? token : undefined;
  }

  covers(token: Token, repository: RepositoryRecord): boolean {
    return token.installation.repositories.has(repository) && (token.repositories?.includes(repository) ?? true);
  }

  revoke({ value }: Token): void {
    this.issued.delete(value);
  }

  expireAll(): void {
    this.issued.clear();
  }
}

export function grants(permissions: AppPermissions, name: string, level: string): boolean {
  return permissions[name] === level || (permissions[name] === 'write' && level === 'read');
}
