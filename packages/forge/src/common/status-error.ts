import { ForgeError } from '../forge-error.js';

const REASONS: Record<number, ForgeError['reason']> = {
  0: 'unavailable',
  401: 'unauthorized',
  403: 'forbidden',
  408: 'unavailable',
};

/** A failed request to a forge's API. */
export class StatusError extends ForgeError {
  constructor(
    forgeName: string,
    message: string,
    /** 0 when there was no answer. */
    readonly status: number,
    retryAt: number | null = null,
  ) {
    const reason = retryAt !== null || status >= 500 ? 'unavailable' : (REASONS[status] ?? 'refused');
    super(message, reason, retryAt, `${forgeName} answered ${status}`);
  }
}

/** Null in place of an error with one of these statuses. */
export async function orNull<T>(request: Promise<T>, ...statuses: number[]): Promise<T | null> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof StatusError && !error.isTransient && statuses.includes(error.status)) return null;
    throw error;
  }
}
