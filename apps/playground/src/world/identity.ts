import type { Signature } from '../git/bare-repository.js';
import type { Account } from './records.js';
import type { World } from './world.js';

export function emailOf(account: Account): string {
  return `${account.id}@users.playground.invalid`;
}

export function signatureOf(account: Account, date = new Date()): Signature {
  return { name: account.login, email: emailOf(account), date };
}

export function accountOf(world: World, email: string): Account | undefined {
  return [...world.accounts.values()].find((account) => emailOf(account) === email);
}
