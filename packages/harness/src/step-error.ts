import type { Failure } from '@perfbot/results';

/** A step failed in a way that the requester should read about. */
export class StepError extends Error {
  readonly excerpt: string;
  readonly reason: Failure['cause'];
  readonly code: Failure['code'];

  constructor(message: string, excerpt = '', reason: Failure['cause'] = 'error', code?: Failure['code']) {
    super(message);
    this.excerpt = excerpt;
    this.reason = reason;
    this.code = code;
  }
}
