import type { Signature } from '../git/bare-repository.js';
import type { Model } from './model.js';
import type { Account } from './records.js';

export function emailOf(account: Account): string {
  return `${account.id}@users.playground.invalid`;
}

export function signatureOf(account: Account, date = new Date()): Signature {
  return { name: account.login, email: emailOf(account), date };
}

export function accountOf(model: Model, email: string): Account | undefined {
  return [...model.accounts.values()].find((account) => emailOf(account) === email);
}
