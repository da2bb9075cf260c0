/** A mistake in what the user gave: shown without a stack, with exit status 2. */
export class InputError extends Error {}

/** For `catch`: errors of this kind are the user's to mend. */
export const blameInputFor =
  (kind: new () => Error) =>
  (error: unknown): never => {
    throw error instanceof kind ? new InputError(error.message) : error;
  };
