import type { Model } from '../model/model.js';
import { Refusal } from '../refusal.js';
import type { Caller } from './authenticate.js';

const windowMs = 60 * 60 * 1000;

export interface Allowance {
  /** Null while something is left. */
  refusal: Refusal | null;
  /** Counts requests, and returns the headers that say what is left. */
  spend(requests: number): Record<string, string>;
}

/** The hourly limit of an installation or a person, if there is one. An hour begins with its first request. */
export function allowanceOf({ options, usage }: Model, caller: Caller, resource: string): Allowance | undefined {
  const limit = options.rateLimit;
  if (limit === undefined || (caller.kind !== 'installation' && caller.kind !== 'user')) return undefined;
  const who =
    caller.kind === 'user' ? `user ID ${caller.person.id}` : `installation ID ${caller.token.installation.id}`;
  const earlier = usage.get(`${resource} ${who}`);
  const window = earlier && earlier.resetAt > Date.now() ? earlier : { used: 0, resetAt: Date.now() + windowMs };
  usage.set(`${resource} ${who}`, window);
  return {
    refusal: window.used < limit ? null : new Refusal(403, `API rate limit exceeded for ${who}.`),
    spend(requests) {
      window.used += requests;
      return {
        'x-ratelimit-limit': String(limit),
        'x-ratelimit-remaining': String(Math.max(0, limit - window.used)),
        'x-ratelimit-used': String(window.used),
        'x-ratelimit-reset': String(Math.ceil(window.resetAt / 1000)),
        'x-ratelimit-resource': resource,
      };
    },
  };
}
