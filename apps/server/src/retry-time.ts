import { GitHubError } from '@perfbot/github';

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 5 * 60_000;

/** When to try again: at the end of a rate limit, or else after a delay that doubles with each earlier failure. */
export function retryTime(error: unknown, earlierFailures: number, now: number): number {
  const backOff = now + Math.min(FIRST_DELAY_MS * 2 ** earlierFailures, LONGEST_DELAY_MS);
  return error instanceof GitHubError && error.retryAt !== null ? Math.max(error.retryAt, backOff) : backOff;
}
