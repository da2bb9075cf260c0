/** The file is refused. The message may quote it, so whoever shows the message escapes it. */
export class FormatError extends Error {}

/** Enough of the file's own text to find it by. */
export function excerpt(text: string, length = 200): string {
  const trimmed = text.trim();
  return trimmed.length > length ? `${trimmed.slice(0, length)}…` : trimmed;
}
