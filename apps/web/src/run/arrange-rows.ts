import { metricLabel, type Row, rowWords } from '@perfbot/report/wording';

export type SortKey = 'name' | 'base' | 'head' | 'ratio' | 'verdict';

export interface Order {
  key: SortKey;
  isDescending: boolean;
}

const collator = new Intl.Collator('en', { numeric: true });

/** `ranked` has the most important rows first, which is the order by verdict. */
export function sortRows(ranked: Row[], { key, isDescending }: Order): Row[] {
  const sign = isDescending ? -1 : 1;
  if (key === 'verdict') return isDescending ? ranked.toReversed() : ranked;
  if (key === 'name') return ranked.toSorted((a, b) => sign * collator.compare(a.result.name, b.result.name));
  return ranked.toSorted(({ result: a }, { result: b }) => {
    const [left, right] = [a[key], b[key]];
    // What has no value comes last either way, and amounts compare only within a unit.
    if (left === null || right === null) return Number(left === null) - Number(right === null);
    return (key === 'ratio' ? 0 : collator.compare(b.unit, a.unit)) || sign * (left - right);
  });
}

/** The rows that hold all of the words, in their name, metric or verdict. */
export function filterRows(rows: Row[], text: string): Row[] {
  const words = text.toLowerCase().match(/\S+/g);
  if (!words) return rows;
  return rows.filter(({ result }) => {
    const { name, metric, verdict } = result;
    const shown = `${name} ${metric} ${metricLabel(metric) ?? ''} ${verdict} ${rowWords(result)}`.toLowerCase();
    return words.every((word) => shown.includes(word));
  });
}
