import type { Role } from '@perfbot/contracts';
import type { Claim } from '../timer.js';

const MOST = 10_000;
const MAX_SHOWN = 200;

/** The files and ports outside their own folders that two plain processes use, as they come to them. */
export class Claims {
  readonly #owners = new Map<string, Role>();

  /** Why the other side must end before this one goes on, or null. */
  add(role: Role, { kind, name }: Claim): string | null {
    if (kind === 'blind' || this.#owners.size >= MOST) return "the files and ports that it uses can't be followed";
    const owner = this.#owners.get(name) ?? role;
    if (owner !== role) return `both sides use ${JSON.stringify(name.slice(0, MAX_SHOWN))}`;
    if (kind === 'take') this.#owners.set(name, role);
    return null;
  }
}
