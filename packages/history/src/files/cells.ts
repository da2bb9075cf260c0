import { readings } from '@perfbot/formats/quantities';

/** A number as it reads with a decimal point, and with a decimal comma. One of them may be NaN. */
export interface NumberCell {
  point: number;
  comma: number;
  /** It may begin with a suffix of the number, as in `k req/s`. */
  unit: string;
}

const PLAIN = /^-?\d{1,20}\.(?:\d{1,2}|\d{4,20})$/;
/** What spreadsheets and scripts write where there is no result. A spreadsheet's errors come in every language. */
const NO_VALUE =
  /^(?:#(?!\d)[\p{L}¡¿/.\d ]{2,12}[!?]?|[-–—?.]+|n\/?a|n\.a\.?|<na>|nan|null|nil|none|undefined|[-+]?(?:inf|infinity|∞)|fail(?:ed|ure)?|error|crash(?:ed)?|skip(?:ped)?|time(?:d )?out|missing)$/iu;
const FULL_WIDTH = /[\uff01-\uff5e]/g;
const WITH_UNIT = /^(.*\d)\s*([%$€£]|[\p{L}/][\p{L}/ ]{0,19})$|^([$€£])(.*)$/u;
/** `12.3 ms ± 0.4 ms`, `(12.3 ± 0.4) ms`, `1,234 ns/iter (+/- 56)`, or Benchmark.js's `9 ops/sec ±1% (90 runs sampled)`. */
const WITH_SPREAD =
  /^\(?(.+?)\s*[([]?(?:Â?±|\+\/?[-−])\s*\d[\d.,' ]*(?:e[-+]?\d+)?\s*([^()[\]\d]*)[)\]]?\s*([^()[\]\d]*?)\s*(?:\(\d+ (?:runs|samples)[a-z ]*\))?$/u;
/** `12.3 (0.4)`, or `12.3 ms [11.9, 12.8]`. */
const WITH_BRACKETS = /^([^()[\]]*\d[^()[\]]*?)\s*[([]\d[^()[\]]*[)\]]$/;
const ON_A_CLOCK = /^(?:(\d+):(?=\d\d:))?(\d+):([0-5]\d(?:[.,]\d+)?)$/;
const IN_PARTS = /^(?=\d+ ?(?:h|m|min) ?\d)(?:(\d+) ?h ?)?(?:(\d+) ?m(?:in)? ?)?(?:(\d+(?:[.,]\d+)?) ?s)?$/;

/** Null for no value, and undefined for text. */
export function readCell(cell: string): NumberCell | null | undefined {
  if (PLAIN.test(cell)) return { point: Number(cell), comma: Number.NaN, unit: '' };
  const text = cell.trim().replace(FULL_WIDTH, (character) => character.normalize('NFKC'));
  if (text === '') return null;
  const bare = numberOf(text, '');
  if (bare || text.length > 80) return bare;
  if (NO_VALUE.test(text)) return null;
  return amountOf(text) ?? centreOf(text);
}

function amountOf(written: string): NumberCell | undefined {
  const text = written.replace(/^[~≈] ?/, '');
  const [isTime, hours = 0, minutes = 0, seconds = '0'] = ON_A_CLOCK.exec(text) ?? IN_PARTS.exec(text) ?? [];
  if (isTime) {
    const total = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds.replace(',', '.'));
    return { point: total, comma: total, unit: 's' };
  }
  const [, digits, unit, currency, amount] = WITH_UNIT.exec(text) ?? [];
  return numberOf(digits ?? amount ?? text, unit ?? currency ?? '');
}

/** The result without its spread. The spread's unit serves both where the result has none, unless it is a share. */
function centreOf(text: string): NumberCell | undefined {
  const [, centre = '', spreadUnit = '', sharedUnit = ''] = WITH_SPREAD.exec(text) ?? WITH_BRACKETS.exec(text) ?? [];
  const cell = amountOf(centre);
  const unit = sharedUnit || spreadUnit.replace('%', '').trim();
  if (!cell || cell.unit === '') return cell && { ...cell, unit };
  const isSuffix = /^[kKMG]$/.test(cell.unit) && unit.length > 1;
  return isSuffix ? { ...cell, unit: `${cell.unit} ${unit.replace(/^[kKMG] /, '')}` } : cell;
}

function numberOf(text: string, unit: string): NumberCell | undefined {
  // An apostrophe or ="…" keeps a number as text in a spreadsheet, and an accountant writes (5) for -5.
  const plain = /^['=(]/.test(text) ? text.replace(/^'|^="(.*)"$/, '$1').replace(/^\((.*)\)$/, '-$1') : text;
  const { point, comma } = readings(plain);
  return Number.isFinite(point) || Number.isFinite(comma) ? { point, comma, unit } : undefined;
}
