// Arguments that go on below the command's line.
import type { Context } from './arguments.js';
import type { SplitText } from './code-blocks.js';
import { LIMITS } from './limits.js';
import { kindOfLine, OPTION_START } from './line-kind.js';
import { codeSpan, Refusal, refuseOverLimit } from './refusal.js';
import { splitWords, type Word } from './words.js';

export interface Arguments {
  words: Word[];
  /** As they were typed, on one line. */
  line: string;
  /** Where they end in the text. */
  end: number;
}

const STRAY_LINE = new RegExp(`(?<=^ {0,3}|<br ?/?>)${OPTION_START}[\\p{L}\\d ].{0,300}$`, 'gmu');
const NEXT_LINE = /[\s\p{Cf}]*(.*)/uy;
const BACKSLASH = /(?<!\S)\\$/;
const REMARK = /\s(?:(?:#|\/\/) [^`]*|\([^()`]*\))$/;
/** Further such lines are a pasted diff or log, and each costs time. */
const MOST_STRAY_LINES = 20;
/** It ends a list of values, and is no keyword. */
const LINE_BREAK: Word = { text: '-', syntax: '-' };

/** The rest of the line at `start`, and the lines right below it that hold more arguments. */
export function readArgumentLines(text: string, start: number, context: Context): Arguments {
  const words: Word[] = [];
  let typed = '';
  let at = start;
  let [line = ''] = text.slice(start).split('\n', 1);
  let content = line.trimEnd().replace(BACKSLASH, '');
  for (;;) {
    const split = splitWords(content);
    words.push(...split.words);
    typed = `${typed} ${content.slice(0, split.length).trim()}`.trim();
    refuseOverLimit(typed.length, LIMITS.argumentsSize, "characters on the command's line", 'Leave some out.');
    if (split.length < content.length) return { words, line: typed, end: at + split.length };

    NEXT_LINE.lastIndex = at + line.length;
    const next = NEXT_LINE.exec(text)?.[1] ?? '';
    const nextStart = NEXT_LINE.lastIndex - next.length;
    content = argumentsOn(next);
    if (!continuesValues(line.trimEnd(), content)) {
      const kind = kindOfLine(content, context);
      if (kind === 'prose') return { words, line: typed, end: at + line.length };
      if (kind === 'mixed')
        throw new Refusal(`${codeSpan(content)} mixes options and prose. Give each a line of its own.`);
      words.push(LINE_BREAK);
    }
    [line, at] = [next, nextStart];
  }
}

/** Options further down may be meant, or may be quoted, so they are neither taken nor dropped. */
export function refuseStrayOptions({ blocks, between }: SplitText, snippet: string, context: Context): void {
  const oneLiners = blocks.filter(({ tag, code }) => tag === '' && !code.includes('\n')).map(({ code }) => code);
  const stray = [...between, ...oneLiners]
    .flatMap((text) => text.match(STRAY_LINE) ?? [])
    .slice(0, MOST_STRAY_LINES)
    .map(argumentsOn)
    .find((line) => !snippet.includes(line) && kindOfLine(line, context) === 'arguments');
  if (stray === undefined) return;
  throw new Refusal(
    `${codeSpan(stray)} stands apart from the command. Move it to the command's line, or quote it with \`>\` if it is prose.`,
  );
}

/** A line past the limit is cut, and stays past it. */
function argumentsOn(line: string): string {
  return line
    .slice(0, 2 * LIMITS.argumentsSize)
    .trimEnd()
    .replace(BACKSLASH, '')
    .replace(REMARK, '')
    .trimEnd();
}

/** After a backslash, as in a shell, or after the comma in a list of values. */
function continuesValues(line: string, next: string): boolean {
  if (BACKSLASH.test(line)) return /^[^`~<]/.test(next);
  return /\s[^\s-]\S*,$/.test(line) && /^[\w*"]\S*(?:(?<=,) \S+)*$/.test(next);
}
