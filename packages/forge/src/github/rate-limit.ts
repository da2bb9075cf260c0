import { GitHubError } from './github-error.js';

const HOUR_MS = 3600_000;
/** Polling never touches this share of the limit. */
const KEPT_SHARE = 0.25;
/** This share is released to polling evenly over the hour. It may use the rest at once. */
const PACED_SHARE = 0.5;

/** What GitHub has told one identity of its limits. */
export class RateLimit {
  #refusal: GitHubError | null = null;
  #hourly: { limit: number; remaining: number; resetAt: number } | null = null;

  noteAnswer(headers: Record<string, unknown>): void {
    // GraphQL has a limit of its own, and an Enterprise Server may have none.
    if (headers['x-ratelimit-resource'] !== 'core') return;
    const number = (name: string): number => Number(headers[`x-ratelimit-${name}`]);
    this.#hourly = { limit: number('limit'), remaining: number('remaining'), resetAt: number('reset') * 1000 };
  }

  noteFailure(failure: GitHubError): void {
    if (failure.retryAt !== null) this.#refusal = failure;
  }

  /** Why nothing may be asked now, if that is so. */
  refusal(now: number): GitHubError | null {
    return now < (this.#refusal?.retryAt ?? 0) ? this.#refusal : null;
  }

  /** As `refusal`, for polling, which gives way to replies. */
  refusalOfPolling(now: number): GitHubError | null {
    if (this.#hourly && now < this.#hourly.resetAt) {
      const { limit, remaining, resetAt } = this.#hourly;
      const reserve = limit * (KEPT_SHARE + PACED_SHARE * Math.min(1, (resetAt - now) / HOUR_MS));
      const message = `GitHub's hourly limit has ${remaining} of ${limit} requests left, which are kept for replies`;
      if (remaining <= reserve) return new GitHubError(message, 429, now);
    }
    return this.refusal(now);
  }
}
