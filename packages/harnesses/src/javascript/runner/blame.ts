/** Node puts the line that it can't parse or link above the error. */
const SOURCE_LINE = /^(?!\w*Error)(.+?:\d+)(?::\d+)?\n/;
const LACKS_EXPORT = /does not provide an export|Named export/;
const PLACES = [SOURCE_LINE, / imported from (.+)/, /^\s+at (?:.*\()?(.+:\d+):\d+/m];
const SNIPPET = /^(snippet\.[jt]s|the snippet)\b/;

/** Says that `subject` failed, unless the error's `description` shows the fault to be in the repository. */
export function blame(subject: string, thrown: unknown, description: string): string {
  const place = PLACES.map((pattern) => pattern.exec(description)?.[1]).find(Boolean);
  if (place !== undefined && !SNIPPET.test(place)) {
    const isUnparsed =
      thrown instanceof SyntaxError && SOURCE_LINE.test(description) && !LACKS_EXPORT.test(description);
    if (isUnparsed) return `There is a syntax error at ${place}.`;
    if (subject === 'The snippet') return `An exception was thrown at ${place}.`;
  }
  return `${subject} threw an exception.`;
}
