import { excerpt, FormatError } from './format-error.js';
import { LIMITS } from './limits.js';

export interface Line {
  /** Without the white space around it. */
  text: string;
  /** The white space before it. */
  indent: number;
  number: number;
  /** The file ends within this line, so it may have been cut off. */
  isOpen: boolean;
}

/** The lines that are not blank. */
export type Log = Line[];

export const UNFINISHED = 'The log ends before its result.';

// A no-break space within a number groups its digits. Any other is a space.
const ODD_SPACE = /(?<!\d)[\u00a0\u2009\u202f]|[\u00a0\u2009\u202f](?!\d{3})/g;

export function logOf(text: string): Log {
  const lines = text.replace(ODD_SPACE, ' ').split('\n', LIMITS.lines + 1);
  if (lines.length > LIMITS.lines) {
    throw new FormatError(`The limit for a text log is ${LIMITS.lines.toLocaleString('en')} lines.`);
  }
  return lines
    .map((line, index) => ({
      text: line.trim(),
      indent: line.length - line.trimStart().length,
      number: index + 1,
      isOpen: index === lines.length - 1,
    }))
    .filter((line) => line.text !== '');
}

export function whyUnread({ text, number, isOpen }: Line): string {
  return isOpen ? UNFINISHED : `Line ${number} can't be read: ${excerpt(text)}`;
}

export function strayResult({ text, number }: Line): string {
  return `Line ${number} looks like a result, but could not be read as one: ${excerpt(text)}`;
}
