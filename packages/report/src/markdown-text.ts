import { visibleBlock, visibleLine, visibleSentence } from './visible-text.js';

// GitHub's parser stops counting backticks at 80 in a span and at 255 in a fence, so a longer run could end either.
const OVERLONG_BACKTICKS = /(`{32})`+/g;

function delimit(text: string, minimum: number): { body: string; backticks: string } {
  const body = text.replace(OVERLONG_BACKTICKS, '$1…');
  const longest = (body.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 0);
  return { body, backticks: '`'.repeat(Math.max(minimum, longest + 1)) };
}

/** Any text as a code span on one line. For a table's cell, use `cellCode`. */
export function inlineCode(text: string): string {
  const { body, backticks } = delimit(visibleLine(text), 1);
  if (body.trim() === '') return `\`${body || ' '}\``;
  const padding = /^[` ]|[` ]$/.test(body) ? ' ' : '';
  return backticks + padding + body + padding + backticks;
}

/**
 * A code span for a table's cell, where even code needs its pipes escaped. Parsers disagree on whether `\\|` ends the
 * cell, so a backslash and the pipe after it go into separate spans, with an empty comment between them.
 */
export function cellCode(text: string): string {
  return text
    .split(/(?<=\\)(?=\|)/)
    .map((part) => inlineCode(part).replaceAll('|', '\\|'))
    .join('<!-- -->');
}

function fence(text: string, language: string): string {
  const { body, backticks } = delimit(visibleBlock(text).replace(/\n$/, ''), 3);
  // GitHub draws these languages in place of showing them.
  const isDrawn = /^(math|mermaid|geojson|topojson|stl|suggestion)$/i.test(language);
  const tag = /^[\w#+-]+$/.test(language) && !isDrawn ? language : '';
  return `${backticks}${tag}\n${body}\n${backticks}`;
}

/** A code block inside a quote. Many bots read a comment's raw lines, and none of these begins with the text's own. */
export function quotedBlock(text: string, language: string): string {
  return `> ${fence(text, language).replaceAll('\n', '\n> ')}`;
}

/** Any text as a fenced block. It is quoted too when a line begins as bots' commands do, with `@name` or `/word`. */
export function codeBlock(text: string, language = ''): string {
  const block = fence(text, language);
  return /^[^\S\n]*[@/!]\w/m.test(block) ? quotedBlock(text, language) : block;
}

const PLAIN_WORD = /^[("'‘“]*\.?[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}()"'’”,.%/=+-]|(?<=[\p{L}\p{N}])_(?=[\p{L}\p{N}]))*$/u;
const LONE_SIGN = /^[-+=@&/–—]$/;
// A web address, a commit id, and references such as GH-12 or a tracker's ABC-12.
const LINKED_BY_GITHUB = /www\.|(?<![\da-z])(?=[a-f]*\d)[\da-f]{7,40}(?![\da-z])|[a-z]-\d/i;
const LIST_MARKER = /^(\d+)([.)])(?= |$)/;

function isPlain(word: string, index: number): boolean {
  if (word.length > 100) return false;
  return (PLAIN_WORD.test(word) && !LINKED_BY_GITHUB.test(word)) || (index > 0 && LONE_SIGN.test(word));
}

/**
 * Any text as one line of prose. GitHub finds mentions, references, emoji and math after it has undone backslashes and
 * entities, and leaves only code alone. So ordinary words stay as they are, and all others become code.
 */
export function escapeText(text: string): string {
  const parts: string[] = [];
  const sentence = visibleSentence(text);
  if (sentence === '') return '';
  for (const [index, word] of sentence.split(' ').entries()) {
    const punctuation = /(?<=.)[.,;:!?]{1,3}$/.exec(word)?.[0] ?? '';
    const stem = word.slice(0, word.length - punctuation.length);
    const isAddress = /www$/i.test(stem) && punctuation !== '';
    parts.push((isPlain(stem, index) && !isAddress ? stem : inlineCode(stem)) + punctuation);
  }
  return parts.join(' ').replace(LIST_MARKER, '$1\\$2');
}

/** `label` is Markdown already. */
export function link(label: string, url: string): string {
  const address = url.replace(/[\s\p{Cc}()<>\\`|]/gu, (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
  return `[${label}](${address})`;
}
