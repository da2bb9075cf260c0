import { atLineStart, findInOrdinaryText, literally, mentionSource } from './mentions.js';
import { DASH } from './words.js';

/** Words that start a suite. */
export interface Phrase {
  words: string;
  suite: string;
}

export interface PhraseLine {
  /** Where the phrase begins. */
  position: number;
  suites: string[];
  /** Where its arguments begin. That is the end of the line, unless the rest of it begins as an option does. */
  argumentsStart: number;
}

/** `+` and `#` are part of some languages' names. */
const LETTERS = '\\p{L}\\p{M}\\p{N}+#';
const WORD = new RegExp(`[${LETTERS}]+`, 'gu');
const ARGUMENTS = new RegExp(`^[,:;.!]?\\s+(${DASH}{1,2}\\p{L}.*)`, 'u');

/** The lines of ordinary text that begin with a phrase, after the mention or without it. The longest phrase wins. */
export function findPhrases(text: string, name: string, phrases: readonly Phrase[]): PhraseLine[] {
  // A pattern is slow to compile, and a repository may have thousands of phrases.
  const present = new Set(wordsOf(text));
  const possible = phrases.filter(({ words }) => wordsOf(words).every((word) => present.has(word)));
  const known = possible.flatMap(({ words, suite }) => {
    const source = sourceOf(words);
    return source === null ? [] : [{ suite, source, pattern: new RegExp(`^${source}`, 'iu') }];
  });
  if (known.length === 0) return [];
  const anyPhrase = known.map(({ source }) => source).join('|');
  const starts = findInOrdinaryText(text, atLineStart(`(?:${mentionSource(name)}[^\\S\\n]*)?(?=${anyPhrase})`));

  return starts.map((position) => {
    const [line = ''] = text.slice(position).split('\n', 1);
    const lengths = known.map(({ pattern }) => pattern.exec(line)?.[0].length ?? 0);
    const longest = Math.max(...lengths);
    return {
      position,
      suites: known.filter((_, index) => lengths[index] === longest).map(({ suite }) => suite),
      argumentsStart: position + line.length - (ARGUMENTS.exec(line.slice(longest))?.[1]?.length ?? 0),
    };
  });
}

/** In one case. It takes both steps to bring every form of a letter together. */
function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) => word.toLowerCase().toUpperCase());
}

/** A sign before the first word, as in `/bench all`, must be typed too. */
function sourceOf(phrase: string): string | null {
  const words = phrase.match(WORD);
  if (!words) return null;
  const sign = phrase.slice(0, phrase.search(WORD));
  return `${literally(sign)}${words.map(literally).join(`[^${LETTERS}\\n]{1,20}`)}(?![${LETTERS}])`;
}
