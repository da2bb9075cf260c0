import { codeSpan, Refusal } from './refusal.js';
import { DASH, sliceWord, splitWord, type Word } from './words.js';

/** A word in the place of an action, a target or an option. */
export interface Keyword {
  typed: string;
  /** In lower case, without its leading dashes. */
  name: string;
  /** How many dashes led it. A dash that a phone has made may stand for two. */
  dashes: 0 | 1 | 2;
}

const LEADING_DASHES = new RegExp(`^${DASH}+`);
const DASHES = new RegExp(DASH, 'g');
const COMMAS = /[,，]/g;

/** Hands out a command's words: each keyword, and then the values that its option asks for. */
export class WordReader {
  /** What followed `=` in the last keyword. */
  #attached: Word | undefined;

  constructor(private readonly words: Word[]) {}

  keyword(): Keyword | undefined {
    for (let word = this.words.shift(); word; word = this.words.shift()) {
      const cut = word.syntax.search(/[=,;，]|(?<=pr)#/i);
      const rest = cut === -1 ? undefined : sliceWord(word, cut + 1);
      const hasValue = cut > 0 && /[=#]/.test(word.syntax.charAt(cut));
      this.#attached = hasValue && rest?.text ? rest : undefined;
      if (rest?.text && !hasValue) this.words.unshift(rest);

      const typed = cut === -1 ? word.text : word.text.slice(0, cut);
      const lead = LEADING_DASHES.exec(typed)?.[0] ?? '';
      const name = withoutFullStop(typed.slice(lead.length)).normalize('NFKC').replace(DASHES, '-').toLowerCase();
      if (name !== '') return { typed, name, dashes: lead === '' ? 0 : lead === '-' ? 1 : 2 };
    }
    return undefined;
  }

  /** The next value without taking it, or an empty string. */
  peek(): string {
    return this.#peek()?.text ?? '';
  }

  /** One value, less the punctuation of a sentence after it. */
  value(): string | undefined {
    const word = this.#take();
    return word && (/[,;.]$/.test(word.syntax) ? word.text.slice(0, -1) : word.text);
  }

  /** Every value up to the next word that starts with a dash. */
  list(separator = COMMAS): string[] {
    const values: string[] = [];
    for (let word = this.#take(); word; word = this.#take()) values.push(...piecesOf(word, separator));
    return values;
  }

  /** One value, and those that commas join to it. */
  commaList(separator = COMMAS): string[] {
    const values: string[] = [];
    for (let word = this.#take(); word; word = this.#take()) {
      values.push(...piecesOf(word, separator));
      if (!/[,;，]$/.test(word.syntax) && !/^[,;，]/.test(this.#peek()?.syntax ?? '')) break;
    }
    return values;
  }

  /** Call when a keyword has had all that it wants. */
  refuseUnusedValue({ typed }: Keyword): void {
    if (!this.#attached) return;
    throw new Refusal(`${codeSpan(typed)} takes no value. Remove ${codeSpan(`=${this.#attached.text}`)}.`);
  }

  #peek(): Word | undefined {
    if (this.#attached) return this.#attached;
    if (this.words[0]?.syntax === '=') this.words.shift();
    const word = this.words[0];
    return word && !LEADING_DASHES.test(word.syntax) ? word : undefined;
  }

  #take(): Word | undefined {
    const word = this.#peek();
    if (this.#attached) this.#attached = undefined;
    else if (word) this.words.shift();
    return word;
  }
}

function piecesOf(word: Word, separator: RegExp): string[] {
  return splitWord(word, separator).map(({ text }) => text);
}

function withoutFullStop(text: string): string {
  return text.replace(/(?<=[\p{L}\p{N}])[.:!?]{1,3}$|^[.:!]$/u, '');
}
