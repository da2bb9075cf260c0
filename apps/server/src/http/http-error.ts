/** Its message is shown to the caller. */
export class HttpError extends Error {
  constructor(
    readonly statusCode: number,
    message: string,
    /** The key of the forge at which signing in would help, where only one would. */
    readonly forge?: string,
  ) {
    super(message);
  }
}

/** Nothing is known of the reader's rights, so it must not read as a refusal. */
export class Unreachable extends HttpError {
  constructor(readonly forgeName: string) {
    super(503, `${forgeName} can't be reached, to ask who may read this. Try again soon.`);
  }
}
