import { readings } from '@perfbot/formats/quantities';

/** A number as it reads with a decimal point, and with a decimal comma. One of them may be NaN. */
export interface NumberCell {
  point: number;
  comma: number;
  unit: string;
}

const PLAIN = /^-?\d{1,20}\.(?:\d{1,2}|\d{4,20})$/;
/** What spreadsheets and scripts write where there is no result. A spreadsheet's errors come in every language. */
const NO_VALUE =
  /^(?:#[\p{L}¡¿/.\d ]{2,12}[!?]?|[-–—?.]+|n\/?a|n\.a\.?|<na>|nan|null|nil|none|undefined|[-+]?(?:inf|infinity|∞)|fail(?:ed|ure)?|error|crash(?:ed)?|skip(?:ped)?|time(?:d )?out|missing)$/iu;
const FULL_WIDTH = /[\uff01-\uff5e]/g;
const WITH_UNIT = /^(.*\d)\s*([%$€£]|\p{L}[\p{L}/ ]{0,19})$|^([$€£])(.*)$/u;

/** Null for no value, and undefined for text. */
export function readCell(cell: string): NumberCell | null | undefined {
  if (PLAIN.test(cell)) return { point: Number(cell), comma: Number.NaN, unit: '' };
  const text = cell.trim().replace(FULL_WIDTH, (character) => character.normalize('NFKC'));
  if (text === '') return null;
  const bare = numberOf(text, '');
  if (bare || text.length > 80) return bare;
  if (NO_VALUE.test(text)) return null;
  const [, digits, unit, currency, amount] = WITH_UNIT.exec(text) ?? [];
  return numberOf(digits ?? amount ?? '', unit ?? currency ?? '');
}

function numberOf(text: string, unit: string): NumberCell | undefined {
  // An apostrophe or ="…" keeps a number as text in a spreadsheet, and an accountant writes (5) for -5.
  const plain = /^['=(]/.test(text) ? text.replace(/^'|^="(.*)"$/, '$1').replace(/^\((.*)\)$/, '-$1') : text;
  const { point, comma } = readings(plain);
  return Number.isFinite(point) || Number.isFinite(comma) ? { point, comma, unit } : undefined;
}
