import { LITERAL } from './literals.js';

const LONGEST_LINE = 300;
const MODIFIER =
  '(?:public|private|protected|internal|static|sealed|abstract|unsafe|partial|readonly|export|declare|file) ';

/** How statements and declarations start, in ways that sentences don't: `let me know` is prose. */
const CODE_LINE = new RegExp(
  `^(?:${[
    /\/[/*]|#(?:!|:|if |else\b|elif |endif\b|define |pragma |nullable |region\b|endregion\b)/,
    /["']use strict["']|\[[A-Za-z].*(?:[\](,;}]|\] ?\/\/.*)$|@[A-Za-z]\w*\(/,
    /(?:global )?using (?:static )?[\w.]+(?: = .+)?;/,
    /import (?:type )?(?:[{*"']|[\w$]+(?:, ?[{*]| from ["']))/,
    /export (?:default|const|let|function|async|[{*])/,
    /(?:const|let|var) (?:[\w$]+ ?[=:;,]|[[{])/,
    /(?:async )?function[ *]*[\w$]* ?[(<]/,
    new RegExp(
      `(?:${MODIFIER})*(?:class|struct|record|interface|enum|namespace) [\\w.]+(?:$| ?[:{(<;/]| extends | implements )`,
    ),
    new RegExp(`(?:${MODIFIER})+\\S+ (?:\\S+ ){0,3}[\\w$]+(?:[(<;]| [={])`),
    /(?:export )?type [\w$]+(?:<.+>)? ?=/,
    /(?:for|for await|foreach|if|while|switch|catch|using) ?\(|(?:try|do|else|finally)(?: ?\{| if\b|$)/,
    /(?:await |new |void )?[A-Za-z_$][\w$.]*(?:<[^()]+>)?\(.*(?:[;,({[)]|=>|[;)] ?\/\/.*)$|[\w$.]+\($/,
    /[A-Za-z_$][\w$.[\]]* ?[-+*|?]{0,2}= ?(?:\S+$|.*[;,({[)\]}]$)/,
    /\w[\w.<>[\]?]* [\w$]+(?: = .*;|\(.*[){;])$/,
    /[{}]|[)\]][;,)]*$|[;!]?\((?:async\b|function\b|\()|[\w$].*\{$/,
  ]
    .map(({ source }) => source)
    .join('|')})`,
);
const UNFINISHED = /(?:[=,+|&?:]|=>)$/;
const CONTINUATION = /^\s*[.?:][\w$ ]|^(?: {2}|\t)\s*\S/;
const TOKEN = new RegExp(`${LITERAL}|[([{}\\])\\n]`, 'g');

export function looksLikeCode(line: string): boolean {
  const trimmed = line.replace(/^[\s\p{Cf}]+/u, '').trimEnd();
  // A long line keeps its two ends, which are what the pattern reads.
  const half = LONGEST_LINE / 2;
  return CODE_LINE.test(trimmed.length > LONGEST_LINE ? trimmed.slice(0, half) + trimmed.slice(-half) : trimmed);
}

/** Each stretch of code in text that has no fence, exactly as typed and without the prose around it. */
export function* looseCode(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const line = lineAt(text, start);
    if (line === '' || !looksLikeCode(line)) {
      start += line.length + 1;
      continue;
    }
    const { end, isBalanced } = endOfCode(text, start);
    const code = text.slice(start, end);
    yield isBalanced ? code : withoutTrailingProse(code);
    start = end + 1;
  }
}

/** Code goes on until a line that is outside every bracket, string and comment reads as prose. */
function endOfCode(text: string, start: number): { end: number; isBalanced: boolean } {
  let depth = 0;
  let lineStart = start;
  TOKEN.lastIndex = start;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [token] = match;
    if (token === '(' || token === '[' || token === '{') depth++;
    if (token === ')' || token === ']' || token === '}') depth = Math.max(0, depth - 1);
    if (token !== '\n') continue;

    const line = text.slice(lineStart, match.index).trimEnd();
    lineStart = match.index + 1;
    if (depth > 0) continue;
    const next = lineAt(text, lineStart);
    if (next.trim() === '') continue;
    const continues = line !== '' && ((UNFINISHED.test(line) && !line.includes('//')) || CONTINUATION.test(next));
    if (!continues && !looksLikeCode(next)) return { end: match.index, isBalanced: true };
  }
  return { end: text.length, isBalanced: depth === 0 };
}

function withoutTrailingProse(code: string): string {
  const lines = code.split('\n');
  return lines.slice(0, lines.findLastIndex((line) => /[;{}]\s?$/.test(line) || looksLikeCode(line)) + 1).join('\n');
}

export function endOfLine(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end === -1 ? text.length : end;
}

const lineAt = (text: string, start: number): string => text.slice(start, endOfLine(text, start));
