import { FormatError } from '@perfbot/formats/quantities';
import { readCell } from './cells.js';
import { readDates } from './dates.js';
import { isLabelName, type Layout } from './find-heading.js';
import { holdsIds } from './identifiers.js';

type Json = Record<string, unknown>;

const DEEPEST = 4;

function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A list of objects, by itself or as the one list of an object, as a table with a column for each key. */
export function recordsLayout(document: unknown, mostCells: number): Layout {
  const lists = (isObject(document) ? Object.values(document) : [document]).filter(Array.isArray);
  const [list] = lists;
  if (lists.length !== 1 || !list?.every(isObject)) {
    throw new FormatError(
      'Expected a list with an object for each commit, such as [{ "commit": "9f2c1ab", "parse": 12.3 }].',
    );
  }
  const records = list.map((record) => new Map(cellsOf(record, '', 1)));
  const keys = [...new Set(records.flatMap((record) => [...record.keys()]))];
  if (keys.length * records.length > mostCells) {
    throw new FormatError(`It has more than ${mostCells.toLocaleString('en')} cells, which is the limit.`);
  }
  const label = labelKey(keys, (key) => records.map((record) => record.get(key) ?? ''));
  const names = [label, ...keys.filter((key) => key !== label)];
  const body = records.map((record, row) => ({ line: row + 1, cells: names.map((name) => record.get(name) ?? '') }));
  return { names, units: [], body };
}

/** Keys have no order, so the labels may be any of them, or none. */
function labelKey(keys: string[], cellsAt: (key: string) => string[]): string {
  const tellsRows = (key: string): boolean => {
    const cells = cellsAt(key);
    const isText = cells.filter((cell) => readCell(cell) === undefined).length > cells.length / 2;
    return isText || holdsIds(key, cells) || readDates(key, cells) !== null;
  };
  const named = keys.filter((key) => isLabelName(key.replaceAll('.', ' ')));
  const commit = named.find((key) => /commit/i.test(key));
  const ofHashes = named.filter((key) => /sha|hash/i.test(key));
  return commit ?? [...ofHashes, ...named, ...keys.filter((key) => !/units?$/i.test(key))].find(tellsRows) ?? '';
}

function amountOf({ value, unit }: Json): string {
  if (typeof value !== 'number' && typeof value !== 'string') return '';
  return typeof unit === 'string' ? `${value} ${unit}`.trim() : String(value);
}

/** An object inside gives columns such as `parse.mean`, and so does a list of objects that have names. */
function cellsOf(record: Json, prefix: string, depth: number): [name: string, cell: string][] {
  return Object.entries(record).flatMap(([key, value]): [string, string][] => {
    const name = prefix + key;
    if (typeof value !== 'object' || value === null) return [[name, String(value ?? '')]];
    if (depth < DEEPEST && isObject(value)) {
      const isAmount = 'value' in value;
      return isAmount ? [[name, amountOf(value)]] : cellsOf(value, `${name}.`, depth + 1);
    }
    const items: unknown[] = Array.isArray(value) && depth < DEEPEST ? value : [null];
    if (!items.every((item): item is Json => isObject(item) && typeof item.name === 'string')) return [[name, '[…]']];
    return items.flatMap(({ name: own, ...rest }) => cellsOf({ [String(own)]: rest }, prefix, depth + 1));
  });
}
