import type { Page } from './conditional-reader.js';
import type { Fields } from './connection.js';

/** How often a list is read in search of two readings that agree. */
const MAX_READINGS = 5;

interface Shape<Item> {
  size: number;
  /** The list is wanted only up to the first such item. */
  isPastEnd?(item: Item): boolean;
  /** An ETag stands for a page's items alone, so a full page is unchanged when another comes to follow it. */
  growsAtEnd?: boolean;
}

/**
 * An item that moves or goes between two pages makes another slip through, so a list of several pages is read until
 * that brings nothing new.
 */
export async function readWholeList<Item extends { id: number }>(
  readPage: (position: Fields) => Promise<Page<Item[]>>,
  { size, isPastEnd = () => false, growsAtEnd = false }: Shape<Item>,
): Promise<Item[]> {
  const found = new Map<number, Item>();
  for (let reading = 0; reading < MAX_READINGS; reading++) {
    const known = found.size;
    let pages = 0;
    for (let position: Fields | null = { per_page: size }; position; pages++) {
      const { value, next }: Page<Item[]> = await readPage(position);
      const end = value.findIndex(isPastEnd);
      for (const item of end === -1 ? value : value.slice(0, end)) found.set(item.id, item);
      const unannounced: Fields | null =
        growsAtEnd && value.length >= size ? { per_page: size, page: pages + 2 } : null;
      position = end === -1 ? (next ?? unannounced) : null;
    }
    if (pages === 1 || (reading > 0 && found.size === known)) return [...found.values()];
  }
  throw new Error('A list on GitHub changes faster than it can be read');
}
