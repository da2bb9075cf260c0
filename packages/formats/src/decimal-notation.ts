import { excerpt, FormatError } from './format-error.js';

/** What the numbers of one file show about its points and commas. */
export interface Notation {
  decimalPoint: boolean;
  decimalComma: boolean;
  pointGroups: boolean;
}

const MAX_LENGTH = 64;
const GROUPING_SPACE = /(?<=\d)[ \u00a0\u2009\u202f'’_](?=\d{3}(?!\d))/g;
const WITH_POINT = /^[-+]?(?:(?:\d+|\d{1,3}(?:,\d{2,3})*,\d{3})(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
const WITH_COMMA = /^[-+]?(?:\d+|\d{1,3}(?:\.\d{3})+)(?:,\d+)?(?:e[-+]?\d+)?$/i;
const WHOLE = /^\d{1,15}$/;
const LEADING_ZERO = /^[-+]?0[.,]/;

/** The text read with a decimal point, and with a decimal comma. NaN where it can't be. */
export function readings(text: string): { point: number; comma: number } {
  if (WHOLE.test(text)) return { point: Number(text), comma: Number(text) };
  const plain = text.length > MAX_LENGTH ? '' : text.trim().replace('−', '-').replace(GROUPING_SPACE, '');
  const isFraction = LEADING_ZERO.test(plain);
  const hasPoint = WITH_POINT.test(plain) && !(isFraction && plain.includes(','));
  const hasComma = WITH_COMMA.test(plain) && !(isFraction && plain.includes('.'));
  return {
    point: hasPoint ? Number(plain.replaceAll(',', '')) : Number.NaN,
    comma: hasComma ? Number(plain.replaceAll('.', '').replace(',', '.')) : Number.NaN,
  };
}

export function notationOf(texts: string[]): Notation {
  const notation = { decimalPoint: false, decimalComma: false, pointGroups: false };
  for (const text of texts) {
    const { point, comma } = readings(text);
    if (Number.isNaN(point) === Number.isNaN(comma)) continue;
    notation[Number.isNaN(comma) ? 'decimalPoint' : 'decimalComma'] = true;
    if (Number.isNaN(point) && text.includes('.')) notation.pointGroups = true;
  }
  return notation;
}

/** NaN for what is no number. Refuses 1,234 and 1.234 where the file leaves them in doubt. */
export function readNumber(text: string, notation: Notation, commaGroups: boolean, place: string): number {
  const { point, comma } = readings(text);
  if (Number.isNaN(point)) return comma;
  if (Number.isNaN(comma) || point === comma) return point;

  const { decimalPoint, decimalComma, pointGroups } = notation;
  const hasComma = text.includes(',');
  if (!decimalComma && (!hasComma || decimalPoint || commaGroups)) return point;
  if (decimalComma && !decimalPoint && (hasComma || pointGroups)) return comma;
  throw new FormatError(
    `${excerpt(place)}: ${text} could be ${point} or ${comma}. Write numbers with a decimal point and no separators.`,
  );
}
