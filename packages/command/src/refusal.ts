const LONGEST_QUOTATION = 60;

/** A mistake in a comment. Its message is one line of Markdown, in which the commenter's words are code spans. */
export class Refusal extends Error {}

/** Text as a code span that it cannot break out of, without control characters and shortened when long. */
export function codeSpan(text: string): string {
  const characters = [...text.replace(/[\p{Cc}\p{Cf}\p{Cs}\u2028\u2029]/gu, '\ufffd')];
  const shown = characters.slice(0, LONGEST_QUOTATION).join('') + (characters.length > LONGEST_QUOTATION ? '…' : '');
  if (shown.trim() === '') return '`""`';
  const longestRun = Math.max(0, ...(shown.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  return longestRun === 0 ? `${fence}${shown}${fence}` : `${fence} ${shown} ${fence}`;
}

export function overLimit(limit: number, what: string, fix: string): Refusal {
  return new Refusal(`Too many ${what}: the limit is ${String(limit).replace(/\B(?=\d{3}$)/, ',')}. ${fix}`);
}

export function refuseOverLimit(count: number, limit: number, what: string, fix: string): void {
  if (count > limit) throw overLimit(limit, what, fix);
}
