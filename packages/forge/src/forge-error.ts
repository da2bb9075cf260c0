/** A request that a forge refused or never answered. It holds no headers of the request, so it is safe to log. */
export class ForgeError extends Error {
  constructor(
    message: string,
    /** `unavailable` is silence, a fault or a rate limit. What is `forbidden` may be granted later, unlike the `refused`. */
    readonly reason: 'unavailable' | 'unauthorized' | 'forbidden' | 'refused',
    /** Set by a rate limit: nothing may be asked before this time. */
    readonly retryAt: number | null = null,
    /** A few words that name no repository, and so may be shown in any. */
    readonly summary = message,
  ) {
    super(message);
  }

  /** Whether the same request may well succeed later. */
  get isTransient(): boolean {
    return this.reason === 'unavailable' || this.reason === 'unauthorized';
  }
}
