import { Refusal } from '../refusal.js';
import type { Caller } from './authenticate.js';

const windowMs = 60 * 60 * 1000;

export type Resource = 'core' | 'graphql';

export interface Allowance {
  headers(): Record<string, string>;
  /** Throws when nothing is left. */
  check(): void;
  spend(): void;
}

/** The hourly limits of each installation and person. An hour begins with its first request. */
export class RateLimits {
  private readonly windows = new Map<string, { used: number; resetAt: number }>();

  constructor(private readonly limit: number | undefined) {}

  /** Undefined where there is no limit. */
  of(caller: Caller, resource: Resource): Allowance | undefined {
    const { limit } = this;
    if (limit === undefined || (caller.kind !== 'installation' && caller.kind !== 'user')) return undefined;
    const who =
      caller.kind === 'user' ? `user ID ${caller.person.id}` : `installation ID ${caller.token.installation.id}`;
    const earlier = this.windows.get(`${resource} ${who}`);
    const window = earlier && earlier.resetAt > Date.now() ? earlier : { used: 0, resetAt: Date.now() + windowMs };
    this.windows.set(`${resource} ${who}`, window);
    return {
      headers: () => ({
        'x-ratelimit-limit': String(limit),
        'x-ratelimit-remaining': String(Math.max(0, limit - window.used)),
        'x-ratelimit-used': String(window.used),
        'x-ratelimit-reset': String(Math.ceil(window.resetAt / 1000)),
        'x-ratelimit-resource': resource,
      }),
      check(): void {
        if (window.used >= limit) throw new Refusal(403, `API rate limit exceeded for ${who}.`);
      },
      spend(): void {
        window.used += 1;
      },
    };
  }
}
