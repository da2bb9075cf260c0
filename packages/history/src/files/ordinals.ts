// Labels that count: build numbers, versions, and the like.

/** Compared number by number. */
export type Ordinal = number[];

const VERSION =
  /^(.*?)v?(\d+(?:\.\d+){1,3})(?:[-.]?(dev|alpha|a|beta|b|preview|pre|rc)[-.]?(\d*)|-(\d+)-g[\da-f]+)?(?:\+.*)?$/i;
const STAGES = ['dev', 'alpha', 'beta', 'pre', 'rc'];
const ANCESTOR = /^(.+?)~(\d+)$/;
/** A hash may follow the number, as in `#12 (9f2c1ab)`. */
const NUMBERED = /^(\D*)(\d{1,15})([^\d~]*?)(?:[\s(:_-]+[\da-f]{7,40}\)?)?$/i;
/** `2024-W09` or `nightly-2024-03-01`, in which the larger unit comes first. */
const YEAR_FIRST = /^\D*(?:19|20)\d\d(?:\D+\d{1,6})+\D*$/;
/** Most rows must agree on a form. The rest may be such as `main`. */
const LEAST_SHARE = 0.8;

export interface Ordinals {
  /** Null for a row that has none. */
  values: (Ordinal | null)[];
  areVersions: boolean;
}

/** Null unless these cells count. */
export function readOrdinals(cells: string[]): Ordinals | null {
  const read = cells.map((cell) => ordinalOf(cell.trim()));
  const counts = new Map<string, number>();
  for (const one of read) if (one) counts.set(one.form, (counts.get(one.form) ?? 0) + 1);
  const filled = cells.filter((cell) => cell.trim() !== '').length;
  const [form] = [...counts].find(([, count]) => count >= LEAST_SHARE * filled) ?? [];
  if (form === undefined) return null;
  return {
    values: read.map((one) => (one?.form === form ? one.value : null)),
    areVersions: form.startsWith('version'),
  };
}

export function compareOrdinals(one: Ordinal, other: Ordinal): number {
  const at = one.findIndex((number, index) => number !== other[index]);
  return at === -1 ? 0 : (one[at] ?? 0) - (other[at] ?? 0);
}

function ordinalOf(text: string): { form: string; value: Ordinal } | null {
  if (text.length > 100 || /^(?=.*[a-f])[\da-f]{7,}$/i.test(text)) return null;
  const [, tip, steps] = ANCESTOR.exec(text) ?? [];
  if (tip) return { form: `ancestor ${tip}`, value: [-Number(steps)] };

  const [, product, numbers, stage, build = '', ahead = ''] = VERSION.exec(text) ?? [];
  if (numbers) {
    const [major = 0, minor = 0, patch = 0, fourth = 0] = numbers.split('.').map(Number);
    const rank = stage ? STAGES.findIndex((name) => name[0] === stage[0]?.toLowerCase()) : STAGES.length;
    return { form: `version ${product}`, value: [major, minor, patch, fourth, rank, Number(build || ahead)] };
  }

  const [, before, number, after = ''] = NUMBERED.exec(text) ?? [];
  const form = `number ${before} ${after.replace(/s\b/, '')}`;
  if (number) return { form, value: [/\bago\b/i.test(after) ? -Number(number) : Number(number)] };
  return YEAR_FIRST.test(text)
    ? { form: text.replace(/\d+/g, '0'), value: (text.match(/\d+/g) ?? []).map(Number) }
    : null;
}

/** From 1 where each ordinal is above the one before, to -1 where each is below. NaN where all are equal. */
export function movesOf(values: Ordinal[]): number {
  const moves = values.slice(1).map((value, row) => Math.sign(compareOrdinals(value, values[row] ?? [])));
  return moves.reduce((sum, move) => sum + move, 0) / moves.filter(Boolean).length;
}

/** Spearman's correlation of the rows' order with the ordinals': 1 where they rise throughout, and NaN where all are equal. */
export function trendOf(values: (Ordinal | null)[]): number {
  const known = values.filter((value) => value !== null);
  const sorted = known
    .map((value, row) => ({ value, row }))
    .sort((one, other) => compareOrdinals(one.value, other.value));
  const middle = (known.length - 1) / 2;
  let [product, squares, start] = [0, 0, 0];
  // Equal values share a rank, and their rows among themselves say nothing.
  for (let end = 1; end <= sorted.length; end++) {
    const [last, next] = [sorted[end - 1], sorted[end]];
    if (last && next && compareOrdinals(last.value, next.value) === 0) continue;
    const rank = (start + end - 1) / 2 - middle;
    for (const { row } of sorted.slice(start, end)) product += rank * (row - middle);
    squares += rank ** 2 * (end - start);
    start = end;
  }
  return product / squares;
}
