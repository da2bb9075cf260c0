import type { Token, Tokens } from 'marked';
import { lexBlocks } from './bounded-lexer.js';
import { type TextBlock, withoutHiddenText } from './hidden-text.js';
import { LIMITS } from './limits.js';
import { overLimit } from './refusal.js';

/** A character of Unicode's private area. A pair of them carries a mention's position through the lexer. */
const MARK = '\ue000';
const MARKED_LINE = /^[ \t]*\ue000(\d+)\ue000(.*)/gm;
const TEXT_TOKENS = ['paragraph', 'text', 'heading', 'html'];
const TABLE_RULE = /^(?=.*\|)(?=.*-)[-|: \t]+$/m;

/** Whether any line starts with the mention, wherever Markdown puts that line. Quick on text of any size. */
export function mayMention(text: string, name: string): boolean {
  return atLineStart(mentionSource(name)).test(text);
}

/** The position just after each mention that starts a line of ordinary text. Lines end in `\n`. */
export function findMentions(text: string, name: string): number[] {
  return findInOrdinaryText(text, atLineStart(mentionSource(name)));
}

/** The position just after each match of a pattern from `atLineStart`, where its line is ordinary text. */
export function findInOrdinaryText(text: string, pattern: RegExp): number[] {
  const marked = text.replaceAll(MARK, '\ufffd').replace(pattern, (whole: string, bullets: string, offset: number) => {
    return `${bullets}${MARK}${offset + whole.length}${MARK}`;
  });
  const last = marked.lastIndexOf(MARK);
  if (last === -1) return [];

  // Nothing below the last mention's paragraph can change what the mentions are in.
  const end = marked.indexOf('\n\n', last);
  const { tokens, isWhole } = lexBlocks(end === -1 ? marked : marked.slice(0, end), MARK);
  const positions = withoutHiddenText(textBlocks(tokens)).flatMap(markedPositions);
  if (positions.length > 0 || isWhole) return positions;
  throw overLimit(LIMITS.markupLines, 'lines of markup above the command', 'Put the command at the top.');
}

/** A row of a table is not a line of text. */
function markedPositions(block: string): number[] {
  if (!block.includes(MARK)) return [];
  const isTable = TABLE_RULE.test(block);
  return [...block.matchAll(MARKED_LINE)]
    .filter(([, , rest]) => !(isTable && rest?.includes('|')))
    .map(([, position]) => Number(position));
}

/** `source` must capture nothing. */
export function atLineStart(source: string): RegExp {
  const bullets = `(?:[ \\t]*(?:[-*+]|\\d{1,9}[.)])[ \\t]){0,${LIMITS.nesting}}[ \\t]*`;
  const oddSpaces = '(?:(?![ \\t])[\\p{Zs}\\p{Cf}][\\p{Zs}\\p{Cf}\\t]*)?';
  return new RegExp(`(?<![^\\n])(${bullets})${oddSpaces}${source}`, 'giu');
}

export function mentionSource(name: string): string {
  const mention = `@${literally(name)}(?:\\[bot\\])?`;
  // Copying a rendered comment and pasting it turns its mention into a link.
  const linked = `\\[${mention}\\]\\([^()\\s]{1,200}\\)`;
  const boundary = "(?!\\p{Cf}*[\\p{L}\\p{N}_]|[-/@'’[]|\\.[\\p{L}\\p{N}])[,:;.!]{0,3}";
  return `(?:${mention}|${linked})${boundary}`;
}

export function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

/** Text and HTML, also inside lists. Headings count because a command typed above `---` becomes one. */
function textBlocks(tokens: readonly Token[]): TextBlock[] {
  return tokens.flatMap((token): TextBlock[] => {
    if (token.type === 'list') return token.items.flatMap((item: Tokens.ListItem) => textBlocks(item.tokens));
    return TEXT_TOKENS.includes(token.type) ? [{ text: token.raw, isHtml: token.type === 'html' }] : [];
  });
}
