// Whether a line below the command holds more arguments, or prose.
import { type Context, readArguments } from './arguments.js';
import { ACTIONS } from './command.js';
import { findOption } from './options.js';
import { Refusal } from './refusal.js';
import { canonicalTag } from './tags.js';
import { UnknownWord } from './unknown-word.js';
import { DASH, splitWords } from './words.js';

/** `mistake` is arguments that will be refused, and `mixed` is arguments that run into prose. */
export type LineKind = 'arguments' | 'mistake' | 'mixed' | 'prose';

export const OPTION_START = `\`?${DASH}{1,2}\\p{L}`;
const STARTS_AS_OPTION = new RegExp(`^${OPTION_START}`, 'u');
const QUOTED = /(?<![\p{L}\d])(?:["“][^"”]*["”]|['‘][^'’]*['’])/gu;

const anyWord = (words: string): RegExp => new RegExp(`\\s(?:${words.replaceAll(' ', '|')})[,.!?:]?(?=\\s|$)`);
/** Few sentences do without one of these, and no target or commit is called so. */
const VERB = anyWord(
  "is was are were be been has have had do does did will would should could can may might seems? looks? \\w+n['’]t",
);
const SMALL_WORD = anyWord(
  'not the an this that it its I we you to of for on in with from but because if when than too here now please',
);
const TWO_PLAIN_WORDS = /\s\p{L}+,? \p{L}+(?=[\s,.!?]|$)/u;
/** `--filter from` names a benchmark. */
const LONE_VALUE = /(?<=(?:^|\s)-\S+) \p{L}+(?=$| -)/gu;

export function kindOfLine(line: string, context: Context): LineKind {
  const isDashed = STARTS_AS_OPTION.test(line);
  if (!isDashed && !startsWithKeyword(line, context)) return 'prose';
  const mistake = mistakeIn(line, context);
  // What follows a fence is a snippet.
  const [typed = ''] = line.replace(QUOTED, '""').split('```', 1);
  const words = mistake ? typed : typed.replace(LONE_VALUE, '');
  const hasPlainWords = TWO_PLAIN_WORDS.test(words);

  const namesOption = /^`[^`\s]+` [^-`]/.test(words);
  if (namesOption || VERB.test(words) || (hasPlainWords && /\p{L}[.!?]$/u.test(words))) return 'prose';
  if (SMALL_WORD.test(words)) {
    const [options = ''] = line.split(/\s(?:on|for|with|please|too|now)\b/, 1);
    return isDashed && options !== line && !SMALL_WORD.test(options) && !mistakeIn(options, context)
      ? 'mixed'
      : 'prose';
  }
  if (!mistake) return 'arguments';

  // A signature, or a list with no space after its dashes, is no mistake.
  if (/\s--?[a-z]|^-?-?[a-z]\S*$/.test(words)) return 'mistake';
  const isFarOff = mistake instanceof UnknownWord && mistake.meant === undefined;
  const isOption = /^--[a-z]/.test(line) ? !(isFarOff && hasPlainWords) : isDashed && !isFarOff && !hasPlainWords;
  return isOption ? 'mistake' : 'prose';
}

/** Without a dash, an option's name begins a sentence unless nothing after it is a plain word. */
function startsWithKeyword(line: string, { extraTags }: Context): boolean {
  const [first = ''] = line.split(/[\s_]/, 1);
  if (/^(?:stop|cancel|rerun)$/i.test(first) || ACTIONS.some((action) => action === first)) return true;
  if (canonicalTag(first, extraTags)) return true;
  return findOption(first) !== undefined && line.includes(' ') && !/\s\p{L}+(?!\S)/u.test(line);
}

function mistakeIn(line: string, context: Context): Refusal | undefined {
  try {
    readArguments(splitWords(line).words, context);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
