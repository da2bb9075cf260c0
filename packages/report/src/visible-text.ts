import stripAnsi from 'strip-ansi';

// The two joiners stay: emoji and several scripts need them, and they move nothing.
const INVISIBLE = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function spell(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return SHORT_ESCAPES[character] ?? (hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, '0')}`);
}

/** One line, with control and direction characters spelled out, so that two different names never look alike. */
export function visibleLine(text: string): string {
  return text.replace(INVISIBLE, spell);
}

/** One line of prose: colours are dropped, and any run of white space is one space. */
export function visibleSentence(text: string): string {
  return visibleLine(stripAnsi(text).replace(/\s+/g, ' ').trim());
}

/** A program's output: colours are dropped, and line breaks and tabs stay. */
export function visibleBlock(text: string): string {
  return stripAnsi(text)
    .replace(/\r\n?/g, '\n')
    .replace(INVISIBLE, (character) => (character === '\n' || character === '\t' ? character : spell(character)));
}

/** Cuts the middle, because names differ at their ends, where the parameters are. */
export function shorten(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const tail = Math.floor(maxLength / 3);
  const start = text.slice(0, maxLength - tail - 1).replace(/\p{Cs}$/u, '');
  return `${start}…${text.slice(text.length - tail).replace(/^\p{Cs}/u, '')}`;
}
