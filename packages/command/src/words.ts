import { LIMITS } from './limits.js';
import { codeSpan, Refusal, refuseOverLimit } from './refusal.js';

export interface Word {
  text: string;
  /** The same text with whatever was quoted blanked out, so that a comma or dash found here is syntax. */
  syntax: string;
}

/** The hyphen and all that phones and editors put in its place. */
export const DASH = '[-\\u2010-\\u2015\\u2212\\ufe58\\ufe63\\uff0d]';
export const DOUBLE_QUOTES = '"“”„‟«»＂″';
const SINGLE_QUOTES = "'‘’‚‛‹›′";

/** A fence, unless it closes around a single value, or HTML that begins the rest of the comment. */
const END_OF_ARGUMENTS =
  /(?<!`)(`{3,})(?!`|[^\s`]+\1(?:\s|$))|(?<!\S)~{3,}|<(?:!--|\/?(?:details|pre|br)\s?\/?>|details )/iy;
const CLOSED_COMMENT = /<!--.*?-->/sy;
const ARGUMENTS_IN_CODE = new RegExp(`(?<!\\S)\`(${DASH}[^\`]*)\`(?!\\S)`, 'y');
/** Elsewhere a quote is part of the value, as in `*Parse("a")*`. */
const BEFORE_A_QUOTE = /^$|^[^([<]*[=:,]$/;
const AFTER_A_QUOTE = /^$|[\s,;\p{Cf}]/u;

/** Cuts the text after the mention into words. `length` is where the arguments end, since a snippet may follow. */
export function splitWords(line: string): { words: Word[]; length: number } {
  const words: Word[] = [];
  let word: Word | undefined;
  let at = 0;
  const matchHere = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    return pattern.exec(line);
  };
  const append = (text: string, syntax: string): void => {
    if (!word) {
      word = { text: '', syntax: '' };
      words.push(word);
    }
    word.text += text;
    word.syntax += syntax;
  };

  while (at < line.length) {
    const character = line.charAt(at);
    const wrapped = matchHere(CLOSED_COMMENT) ?? matchHere(ARGUMENTS_IN_CODE);
    if (wrapped) {
      words.push(...splitWords(wrapped[1] ?? '').words);
      word = undefined;
      at += wrapped[0].length;
    } else if (matchHere(END_OF_ARGUMENTS)) {
      break;
    } else if (/\p{Cf}/u.test(character)) {
      at++;
    } else if (/\s/.test(character)) {
      word = undefined;
      at++;
    } else if (isQuote(character) && BEFORE_A_QUOTE.test(word?.syntax ?? '')) {
      const { text, end } = character === '`' ? readCodeSpan(line, at) : readQuotation(line, at);
      const plain = text.replace(/\p{Cf}/gu, '').replace(/\s/g, ' ');
      append(plain, '"'.repeat(plain.length));
      at = end;
    } else {
      // People escape these so that GitHub does not show them as emphasis.
      if (character === '\\' && /[*_~<>]/.test(line.charAt(at + 1))) at++;
      append(line.charAt(at), line.charAt(at));
      at++;
    }
    refuseOverLimit(at, LIMITS.argumentsSize, "characters on the command's line", 'Put prose and code below it.');
  }
  const unprintable = words.find(({ text }) => /\p{Cc}/u.test(text));
  if (unprintable) throw new Refusal(`${codeSpan(unprintable.text)} has a control character in it. Type it again.`);
  return { words, length: at };
}

export function sliceWord({ text, syntax }: Word, start: number, end?: number): Word {
  return { text: text.slice(start, end), syntax: syntax.slice(start, end) };
}

/** The non-empty pieces between separators that are neither quoted nor inside brackets. */
export function splitWord(word: Word, separator: RegExp): Word[] {
  const cuts = new Set([...word.syntax.matchAll(separator)].map((match) => match.index));
  const pieces: Word[] = [];
  let start = 0;
  let depth = 0;
  for (let at = 0; at < word.syntax.length; at++) {
    const character = word.syntax.charAt(at);
    if ('([{<'.includes(character)) depth++;
    if (')]}>'.includes(character)) depth--;
    if (depth <= 0 && cuts.has(at)) {
      pieces.push(sliceWord(word, start, at));
      start = at + 1;
    }
  }
  return [...pieces, sliceWord(word, start)].filter(({ text }) => text !== '');
}

function isQuote(character: string): boolean {
  return character === '`' || DOUBLE_QUOTES.includes(character) || SINGLE_QUOTES.includes(character);
}

/** Any quote of the same kind closes, since a phone may curl only one of the two. */
function readQuotation(line: string, start: number): { text: string; end: number } {
  const quotes = DOUBLE_QUOTES.includes(line.charAt(start)) ? DOUBLE_QUOTES : SINGLE_QUOTES;
  let text = '';
  let isInner = false;
  for (let at = start + 1; at < line.length; at++) {
    const character = line.charAt(at);
    const next = line.charAt(at + 1);
    if (quotes.includes(character)) {
      if (!isInner && AFTER_A_QUOTE.test(next)) return { text, end: at + 1 };
      // Double quotes may pair up inside, as in `"*Parse(s: "a")*"`. A single one may be an apostrophe.
      isInner = !isInner && quotes === DOUBLE_QUOTES;
    }
    const escapes = character === '\\' && next !== '' && `\\${quotes}`.includes(next);
    text += escapes ? line.charAt(++at) : character;
  }
  throw unclosedQuote(line.slice(start));
}

function readCodeSpan(line: string, start: number): { text: string; end: number } {
  const runs = /`+/g;
  runs.lastIndex = start;
  const opening = runs.exec(line)?.[0] ?? '';
  for (let run = runs.exec(line); run; run = runs.exec(line)) {
    if (run[0] === opening) return { text: line.slice(start + opening.length, run.index).trim(), end: runs.lastIndex };
  }
  throw unclosedQuote(line.slice(start));
}

function unclosedQuote(text: string): Refusal {
  return new Refusal(
    `The quote in ${codeSpan(text)} is never closed. Close it at the end of the value, on the same line.`,
  );
}
