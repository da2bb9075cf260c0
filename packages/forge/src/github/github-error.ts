import { z } from 'zod';
import { ForgeError } from '../forge-error.js';

const REASONS: Record<number, ForgeError['reason']> = {
  0: 'unavailable',
  401: 'unauthorized',
  403: 'forbidden',
  408: 'unavailable',
};

export class GitHubError extends ForgeError {
  constructor(
    message: string,
    /** 0 when there was no answer. */
    readonly status: number,
    retryAt: number | null = null,
  ) {
    const reason = retryAt !== null || status >= 500 ? 'unavailable' : (REASONS[status] ?? 'refused');
    super(message, reason, retryAt, `GitHub answered ${status}`);
  }
}

const answeredSchema = z.object({
  response: z.object({ status: z.number(), headers: z.record(z.string(), z.coerce.string()) }),
});

export function toGitHubError(error: unknown, route: string, now: number): GitHubError {
  const reason = (error instanceof Error ? error.message : String(error)).slice(0, 500);
  const answered = answeredSchema.safeParse(error);
  if (!answered.success) return new GitHubError(`GitHub did not answer ${route}: ${reason}`, 0);

  const { status, headers } = answered.data.response;
  const retryAt = endOfRateLimit(status, headers, reason, now);
  const needed = headers['x-accepted-github-permissions'];
  const remedy = status === 403 && retryAt === null && needed ? ` (the App needs ${needed})` : '';
  return new GitHubError(`GitHub answered ${status} to ${route}: ${reason}${remedy}`, status, retryAt);
}

function endOfRateLimit(status: number, headers: Record<string, string>, reason: string, now: number): number | null {
  if (status !== 403 && status !== 429) return null;
  const retryAfter = Number(headers['retry-after']);
  if (retryAfter >= 0) return now + retryAfter * 1000;
  const reset = Number(headers['x-ratelimit-reset']);
  if (headers['x-ratelimit-remaining'] === '0' && reset > 0) return Math.max(now, reset * 1000) + 1000;
  return status === 429 || /rate limit/i.test(reason) ? now + 60_000 : null;
}

/** Null in place of an error with one of these statuses. */
export async function orNull<T>(request: Promise<T>, ...statuses: number[]): Promise<T | null> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof GitHubError && !error.isTransient && statuses.includes(error.status)) return null;
    throw error;
  }
}
