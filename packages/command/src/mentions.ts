import type { Token, Tokens } from 'marked';
import { DEEPEST_NESTING, lexBlocks } from './bounded-lexer.js';
import { type TextBlock, withoutHiddenText } from './hidden-text.js';

/** A character of Unicode's private area. A pair of them carries a mention's position through the lexer. */
const MARK = '\ue000';
const MARKED_LINE = /^[ \t]*\ue000(\d+)\ue000(.*)/gm;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[-|: \t]+$/m;

/** Whether any line starts with the mention, wherever Markdown puts that line. Quick on text of any size. */
export function mayMention(text: string, name: string): boolean {
  return mentionPattern(name).test(text);
}

/** The position just after each mention that starts a line of ordinary text. Lines end in `\n`. */
export function findMentions(text: string, name: string): number[] {
  const marked = text
    .replaceAll(MARK, '\ufffd')
    .replace(mentionPattern(name), (whole: string, bullets: string, offset: number) => {
      return `${bullets}${MARK}${offset + whole.length}${MARK}`;
    });
  const last = marked.lastIndexOf(MARK);
  if (last === -1) return [];

  // Nothing below the last mention's paragraph can change what the mentions are in.
  const end = marked.indexOf('\n\n', last);
  const blocks = textBlocks(lexBlocks(end === -1 ? marked : marked.slice(0, end), MARK));
  return withoutHiddenText(blocks).flatMap((visible) => {
    if (!visible.includes(MARK)) return [];
    const isTable = TABLE_RULE.test(visible);
    return [...visible.matchAll(MARKED_LINE)]
      .filter(([, , rest]) => !(isTable && rest?.includes('|')))
      .map(([, position]) => Number(position));
  });
}

function mentionPattern(name: string): RegExp {
  const bullets = `(?:[ \\t]*(?:[-*+]|\\d{1,9}[.)])[ \\t]){0,${DEEPEST_NESTING}}[ \\t]*`;
  const oddSpaces = '(?:(?![ \\t])[\\p{Zs}\\p{Cf}][\\p{Zs}\\p{Cf}\\t]*)?';
  const mention = `@${name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}(?:\\[bot\\])?`;
  // Copying a rendered comment and pasting it turns its mention into a link.
  const linked = `\\[${mention}\\]\\([^()\\s]{1,200}\\)`;
  const boundary = "(?!\\p{Cf}*[\\p{L}\\p{N}_]|[-/@'’[]|\\.[\\p{L}\\p{N}])[,:;.!]{0,3}";
  return new RegExp(`(?<![^\\n])(${bullets})${oddSpaces}(?:${mention}|${linked})${boundary}`, 'giu');
}

/** Paragraphs and HTML, also inside lists. Quotes, code and headings are left out. */
function textBlocks(tokens: readonly Token[]): TextBlock[] {
  return tokens.flatMap((token): TextBlock[] => {
    if (token.type === 'list') return token.items.flatMap((item: Tokens.ListItem) => textBlocks(item.tokens));
    const isHtml = token.type === 'html';
    return isHtml || token.type === 'paragraph' || token.type === 'text' ? [{ text: token.raw, isHtml }] : [];
  });
}
