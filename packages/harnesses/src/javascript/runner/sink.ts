/** The last value that a benchmark has handed to its harness, to keep it from being optimised away. */
export const sink: { value?: unknown } = {};
