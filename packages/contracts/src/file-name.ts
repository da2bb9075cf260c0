const MAX_LENGTH = 100;

/** A benchmark's name or a side's label, as one part of a path in the zip. */
export function fileName(text: string): string {
  return (
    text
      .replace(/[^\p{L}\p{N}.-]+/gu, '_')
      .replace(/^_|_$/g, '')
      .slice(0, MAX_LENGTH) || '_'
  );
}
