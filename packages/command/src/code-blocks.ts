import { languageOfTag } from './language.js';
import { LIMITS } from './limits.js';
import { endOfLine, looksLikeCode } from './loose-code.js';

export interface CodeBlock {
  /** Empty when the block is untagged. */
  tag: string;
  code: string;
}

export interface SplitText {
  blocks: CodeBlock[];
  between: string[];
}

interface Found {
  /** None for an HTML comment or quote. */
  block?: CodeBlock;
  end: number;
}

const OPENER = /`{3,}|~{3,}|<!--|<blockquote>|<pre(?: [^<>\n]{0,200})?>/gi;
/** What may stand before a fence on its line: indentation, a bullet, or the tags of a `<details>`. */
const BEFORE_A_FENCE = /^(?:[\s\p{Cf}]*(?:(?:[-*+]|\d+[.)]) +)?|\s*<.*>\s*)$/u;
const LONGEST_LEAD = 200;
const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'", '&amp;': '&' };

/**
 * The text's code blocks, up to one past the limit, and what lies between. Quotes and HTML comments give no block.
 * This forgives more than Markdown, which sees no fence after a command or straight after `</summary>`.
 */
export function splitCodeBlocks(text: string): SplitText {
  const blocks: CodeBlock[] = [];
  const between: string[] = [];
  let at = 0;
  let lineStart = 0;
  let lineEnd = -1;
  OPENER.lastIndex = 0;
  for (let match = OPENER.exec(text); match && blocks.length <= LIMITS.codeBlocks; match = OPENER.exec(text)) {
    if (match.index > lineEnd) {
      lineStart = text.lastIndexOf('\n', match.index) + 1;
      lineEnd = endOfLine(text, match.index);
    }
    if (match.index - lineStart > LONGEST_LEAD) continue;
    const lead = text.slice(lineStart, match.index);
    if (/^\s*>/.test(lead)) continue;
    const read = match[0].startsWith('<') ? readElement : readFence;
    const found = read(text, match[0], OPENER.lastIndex, lead);
    if (!found) continue;
    between.push(text.slice(at, match.index));
    if (found.block) blocks.push(found.block);
    at = found.end;
    OPENER.lastIndex = at;
  }
  return { blocks, between: [...between, text.slice(at)] };
}

function readFence(text: string, fence: string, start: number, lead: string): Found | undefined {
  const lineEnd = endOfLine(text, start);
  const info = text.slice(start, lineEnd).trim();
  const startsLine = BEFORE_A_FENCE.test(lead);
  if (!startsLine && !(languageOfTag(info) && !/\s/.test(info))) return undefined;

  const closedAt = info.indexOf(fence);
  if (closedAt !== -1) return { block: splitInfo(info.slice(0, closedAt).trim()), end: lineEnd };

  const indent = startsLine && !lead.includes('<') ? lead.length : 0;
  const { tag, code } = splitInfo(info);
  const lines = code === '' ? [] : [code];
  let at = lineEnd + 1;
  while (at < text.length) {
    const line = text.slice(at, endOfLine(text, at));
    at += line.length + 1;
    const last = codeBeforeClosingFence(line, fence, indent);
    if (last !== '') lines.push(withoutIndent(last ?? line, indent));
    if (last !== undefined) return { block: { tag, code: lines.join('\n') }, end: at - 1 };
  }
  const unclosed = lines.join('\n').trimEnd();
  return { block: { tag, code: unclosed.replace(/\n<\/details>$/i, '') }, end: text.length };
}

/** What follows an opening fence is a tag and its settings, or code that was typed straight after it. */
function splitInfo(info: string): CodeBlock {
  const tag = /^\S*/.exec(info)?.[0] ?? '';
  const rest = info.slice(tag.length).trim();
  const isCode = (text: string): boolean => /[;(]|^\w+ \w|^\[[A-Z]/.test(text) && looksLikeCode(text);
  if (!languageOfTag(tag) && isCode(info)) return { tag: '', code: info };
  return { tag, code: isCode(rest) ? rest : '' };
}

/** Undefined unless the line closes the block. The fence may stand alone, or be stuck to the code's last bracket. */
function codeBeforeClosingFence(line: string, fence: string, indent: number): string | undefined {
  const start = line.indexOf(fence);
  if (start === -1) return undefined;
  const after = line.slice(start).replace(fence.startsWith('`') ? /^`+/ : /^~+/, '');
  if (!/^[\s\p{Cf}]*(?:<\/details>\s*)?$/iu.test(after)) return undefined;
  const before = line.slice(0, start);
  if (before.trim() === '') return start <= indent + 3 ? '' : undefined;
  return /[;})] ?$/.test(before) && !before.includes('//') ? before.trimEnd() : undefined;
}

function withoutIndent(line: string, indent: number): string {
  return line.slice(Math.min(indent, line.search(/[^ \t]|$/)));
}

function readElement(text: string, opener: string, start: number, lead: string): Found | undefined {
  const closer = opener === '<!--' ? /-->/g : /^<pre/i.test(opener) ? /<\/pre>/gi : /<\/blockquote>/gi;
  // In mid-line it may be a string in pasted code, or a word of prose.
  if (!BEFORE_A_FENCE.test(lead)) return undefined;
  closer.lastIndex = start;
  const closing = closer.exec(text);
  const end = closing ? closer.lastIndex : text.length;
  if (!/^<pre/i.test(opener)) return { end };
  const code = text
    .slice(start, closing?.index)
    .replace(/<\/?code(?: [^<>]{0,200})?>/gi, '')
    .replace(/^\n|\n$/g, '')
    .replace(/&(?:lt|gt|quot|#39|amp);/g, (entity) => ENTITIES[entity] ?? entity);
  return { block: { tag: /\blang="([^"]*)"/i.exec(opener)?.[1] ?? '', code }, end };
}
