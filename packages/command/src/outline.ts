import { LIMITS } from './limits.js';

const CONTAINER = '(?:[ \\t]*(?:>|(?:[-*+]|\\d{1,9}[.)])[ \\t]))';
const TOO_DEEP = new RegExp(`^(${CONTAINER}{${LIMITS.nesting + 2}})${CONTAINER}+`, 'gm');
/** What can open or close code or HTML, and so decide the meaning of a line far below. */
const FAR_REACHING = /[`<]|~~~|-->|\?>|\]\]>/;
const KEPT_AT_EACH_END = 8;

/**
 * Markdown with the same blocks around each `sought`, less what makes marked slow: runs of white space and of
 * nested markers, and in a source of too many lines, the middle of each long stretch of plain ones.
 */
export function outline(source: string, sought: string, mostLines: number): string[] {
  const lines = source
    .replace(/[\u2028\u2029]/g, '\u00a0')
    .replace(/([ \t]{40})[ \t]+/g, '$1')
    .replace(/[ \t]+$/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .replace(TOO_DEEP, '$1')
    .split('\n');
  if (lines.length <= mostLines) return lines;

  const kept: string[] = [];
  let start = 0;
  for (let at = 0; at < lines.length && kept.length <= mostLines; at++) {
    const line = lines[at] ?? '';
    if (at < lines.length - 1 && !line.includes(sought) && !FAR_REACHING.test(line)) continue;
    kept.push(...thinned(lines.slice(start, at)), line);
    start = at + 1;
  }
  return kept;
}

/** Both ends, and the last line of each kind, since a blank line, a quote or a bullet sets what follows it. */
function thinned(lines: string[]): string[] {
  const lastOfKind = new Map<string, number>();
  lines.forEach((line, index) => {
    const first = line.charAt(0);
    lastOfKind.set(' \t>#-*+=_0123456789'.includes(first) ? first : 'text', index);
  });
  const lasts = new Set(lastOfKind.values());
  return lines.filter((_, at) => at < KEPT_AT_EACH_END || at >= lines.length - KEPT_AT_EACH_END || lasts.has(at));
}
