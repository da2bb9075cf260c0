import type { Failure, Side } from './report.js';

/** A step failed in a way that the requester should read about. */
export class StepError extends Error {
  constructor(
    message: string,
    readonly excerpt = '',
    readonly reason: Failure['cause'] = 'error',
    readonly code?: Failure['code'],
  ) {
    super(message);
  }
}

export function failureOf(step: Failure['step'], sides: Side[], error: unknown): Failure {
  const { reason, message, excerpt, code } =
    error instanceof StepError ? error : new StepError((error as Error).message);
  return { step, sides, cause: reason, message, excerpt, ...(code && { code }) };
}

/** A failure that already knows its step and side. */
export class JobFailure extends Error {
  readonly failure: Failure;

  constructor(step: Failure['step'], sides: Side[], error: unknown) {
    super((error as Error).message, { cause: error });
    this.failure = failureOf(step, sides, error);
  }
}

/** For a `catch` after which the job goes on without that side. */
export function caughtFailure(error: unknown): Failure {
  if (error instanceof JobFailure) return error.failure;
  throw error;
}
