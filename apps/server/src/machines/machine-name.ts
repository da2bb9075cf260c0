// A machine's name is its installation, a dash, its deadline and a random part. The name is all that every provider lists.
import { randomInt } from 'node:crypto';
import { MAX_LIFETIME_SECONDS } from '@perfbot/providers';

const MINUTE_MS = 60_000;
const [BASE, DIGITS] = [36, 5];

const digitsOf = (value: number): string => value.toString(BASE).padStart(DIGITS, '0');

export function newMachineName(installation: string, deadline: number): string {
  return `${installation}-${digitsOf(Math.ceil(deadline / MINUTE_MS))}${digitsOf(randomInt(BASE ** DIGITS))}`;
}

export const installationOf = (name: string): string => name.slice(0, name.lastIndexOf('-'));

/** False for a name that no server can have made, too. */
export function isBeforeDeadline(name: string, now: number): boolean {
  const msLeft = Number.parseInt(name.slice(-2 * DIGITS, -DIGITS), BASE) * MINUTE_MS - now;
  return msLeft > 0 && msLeft <= MAX_LIFETIME_SECONDS * 1000 + MINUTE_MS;
}
