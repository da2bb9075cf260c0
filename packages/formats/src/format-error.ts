/** The file is refused. The message may quote it, so whoever shows the message escapes it. */
export class FormatError extends Error {}

/** A program's output is decoded whatever it holds, but a lost byte beside a number may have been the µ of its unit. */
export function refuseLostBytes(amount: string): void {
  if (amount.includes('\ufffd')) throw new FormatError(`"${excerpt(amount)}" is not UTF-8. Have it written as UTF-8.`);
}

/** Enough of the file's own text to find it by. */
export function excerpt(text: string, length = 200): string {
  const trimmed = text.trim();
  return trimmed.length > length ? `${trimmed.slice(0, length)}…` : trimmed;
}
