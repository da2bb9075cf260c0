export const LIMITS = {
  /** Bytes of a file, or characters of its text. */
  size: 64 * 2 ** 20,
  /** Lines of a text log, or documents in a run of JSON. */
  lines: 1_000_000,
};
