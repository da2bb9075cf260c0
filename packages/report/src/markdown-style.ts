import type { Verdict } from '@perfbot/contracts';
import { plural } from './english.js';
import { cellCode, escapeText, inlineCode } from './markdown-text.js';
import type { Quoting } from './quoting.js';
import type { CellStyle } from './table.js';
import { isChange } from './verdict-words.js';
import { shorten, visibleBlock, visibleLine, visibleSentence } from './visible-text.js';

export interface MarkdownStyle {
  prose: Quoting;
  cell: CellStyle;
  /** Fits a program's output to the space that it may take. */
  excerpt(text: string): string;
  maxCommits: number;
  /** In a profile's table. */
  maxFunctions: number;
}

export const ICONS: Partial<Record<Verdict, string>> = {
  worse: '🔴',
  better: '🟢',
  failed: '❌',
  skipped: '🟡',
  inconclusive: '🟡',
};

// No sign that Markdown or GitHub acts on.
const PLAIN_UNIT = /^[\p{L}%/ ]{0,20}(?:\d{1,4}[k ][\p{L} ]{0,20})?$/u;

const MAX_NAME = 150;
const MAX_SENTENCE = 600;
const MAX_EXCERPT_LINE = 240;
const EXCERPT_START = 20;
const EXCERPT_END = 10;

function styleOf(fitName: Quoting['name'], fitSentence: Quoting['sentence']): Pick<MarkdownStyle, 'prose' | 'cell'> {
  return {
    prose: { name: (text) => inlineCode(fitName(text)), sentence: (text) => escapeText(fitSentence(text)) },
    cell: {
      name: (text) => cellCode(fitName(text)),
      sentence: (text) => (PLAIN_UNIT.test(text) ? text : cellCode(fitName(text))),
      verdict(words, verdict) {
        const icon = ICONS[verdict];
        const text = isChange(verdict) || verdict === 'failed' ? `**${words}**` : words;
        return icon ? `${icon} ${text}` : text;
      },
      marks: (numbers) => `<sup>${numbers.join(', ')}</sup>`,
    },
  };
}

function shortExcerpt(text: string): string {
  const lines = visibleBlock(text).trimEnd().split('\n');
  const surplus = lines.length - EXCERPT_START - EXCERPT_END;
  if (surplus > 1) lines.splice(EXCERPT_START, surplus, `… ${plural(surplus, 'more line')} in the zip's report.md …`);
  return lines.map((line) => shorten(line, MAX_EXCERPT_LINE)).join('\n');
}

/** For the zip, where nothing is cut. */
export const FULL_STYLE: MarkdownStyle = {
  ...styleOf(visibleLine, visibleSentence),
  excerpt: (text) => text.trimEnd(),
  maxCommits: Number.POSITIVE_INFINITY,
  maxFunctions: Number.POSITIVE_INFINITY,
};

/** For a comment, where no one piece of text may crowd out the rest. */
export const SHORT_STYLE: MarkdownStyle = {
  ...styleOf(
    (text) => shorten(visibleLine(shorten(text, MAX_NAME)), MAX_NAME),
    (text) => shorten(visibleSentence(shorten(text, MAX_SENTENCE)), MAX_SENTENCE),
  ),
  excerpt: shortExcerpt,
  maxCommits: 30,
  maxFunctions: 5,
};
