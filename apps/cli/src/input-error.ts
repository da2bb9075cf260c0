/** A mistake in what the user gave: shown without a stack, with exit status 2. */
export class InputError extends Error {}
