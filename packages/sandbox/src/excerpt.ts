const MAX_LINES = 24;
const LINES_BEFORE = 6;
const LINES_AT_END = 4;
const MAX_LINE_LENGTH = 300;

const ERROR = /(?<!\b0 |\bno )\b(error|errors|failed|fatal)\b(?![-./]\w)|\w(Error|Exception)\b:|ERR[!_]|not found|✘/i;

/** The lines of a failed program's output that say why: the last command's, from its first error. */
export function excerptOf(output: string, noise: RegExp[] = []): string {
  const all = output
    .split(/\r?\n|\r/)
    .map((line) => (line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line));
  const lines = all.filter((line) => line.trim() !== '' && !noise.some((sign) => sign.test(line)));
  const own = lines.slice(
    Math.max(
      0,
      lines.findLastIndex((line) => line.startsWith('$ ')),
    ),
  );
  if (own.length <= MAX_LINES) return own.join('\n');

  const firstError = own.findIndex((line) => ERROR.test(line));
  const start = Math.max(0, firstError - LINES_BEFORE);
  if (firstError < 0 || own.length - start <= MAX_LINES) return ['…', ...own.slice(-MAX_LINES)].join('\n');
  const window = own.slice(start, start + MAX_LINES - LINES_AT_END);
  return [...(start > 0 ? ['…'] : []), ...window, '…', ...own.slice(-LINES_AT_END)].join('\n');
}
