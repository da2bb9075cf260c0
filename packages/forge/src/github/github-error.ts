import { z } from 'zod';
import { StatusError } from '../common/status-error.js';

export class GitHubError extends StatusError {
  constructor(message: string, status: number, retryAt: number | null = null) {
    super('GitHub', message, status, retryAt);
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
