import type { SeriesKey } from './history-file.js';

export const COMMIT_HEADINGS = ['commit', 'date', 'title'];

/** All that tells series apart, as in `parse | time | ns | smaller is better | micro | linux_x64`. */
export function formatHeading({ benchmark, metric, unit, direction, suite, machine }: SeriesKey): string {
  // A reader trims cells and mends line ends, so what would not outlive that is escaped too.
  const escaped = (text: string): string =>
    text.replace(/[|%\p{Cc}\ufeff]|^\s|\s$/gu, (character) => encodeURIComponent(character));
  return [benchmark, metric, unit, `${direction} is better`, suite, machine].map(escaped).join(' | ');
}

/** Null for a heading that perfbot did not write. */
export function parseHeading(heading: string): SeriesKey | null {
  const parts = heading.split('|').map((part) => part.trim());
  const direction = /^(smaller|bigger) is better$/.exec(parts[3] ?? '')?.[1] as SeriesKey['direction'] | undefined;
  if (parts.length !== 6 || !direction) return null;
  try {
    const [benchmark = '', metric = '', unit = '', , suite = '', machine = ''] = parts.map(decodeURIComponent);
    return { benchmark, metric, unit, direction, suite, machine };
  } catch {
    return null;
  }
}
