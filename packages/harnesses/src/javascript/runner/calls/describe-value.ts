import { createHash } from 'node:crypto';
import { isAnyArrayBuffer, isBoxedPrimitive, isDate, isMap, isNativeError, isRegExp, isSet } from 'node:util/types';

/** Longer text is replaced by its start and its hash. */
const MAX_LENGTH = 60;
const MAX_VALUES = 300_000;
const MAX_ITEMS = 100_000;
const MAX_DEPTH = 100;
/** The order of a sum may change the last digits, and that is no other result. */
const DIGITS = { double: 10, single: 5 };

const { stringify } = JSON;
const hashOf = (data: string | Uint8Array): string => createHash('sha256').update(data).digest('hex').slice(0, 12);

const rounded = (value: number, digits: number): string =>
  String(Number.isInteger(value) ? value : Number(value.toPrecision(digits)));

/** Evenly spread, with the first and the last. */
function sampleOf<Item>(items: ArrayLike<Item>): Item[] {
  const count = Math.min(items.length, MAX_ITEMS);
  const step = (items.length - 1) / Math.max(1, count - 1);
  return Array.from({ length: count }, (_, index) => items[Math.round(index * step)] as Item);
}

/** What an object with nothing but private fields lets a caller see. An iterator is left alone, since reading ends it. */
function shownBy(instance: object): unknown {
  if (Symbol.iterator in instance && !('next' in instance)) {
    const items: unknown[] = [];
    for (const item of instance as Iterable<unknown>) if (items.push(item) >= MAX_ITEMS) break;
    return items;
  }
  if (instance.toString !== Object.prototype.toString) return String(instance);
  const getters = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(instance)));
  return Object.fromEntries(
    getters.flatMap(([key, { get }]) => (get && !key.startsWith('_') ? [[key, get.call(instance)]] : [])),
  );
}

/**
 * Text that is the same for two values that a caller would take for equal. `folders` differ between the sides, and are
 * left out of strings.
 */
export function describeValue(root: unknown, folders: string[]): string {
  const ancestors = new Set<object>();
  let budget = MAX_VALUES;

  function describe(value: unknown): string {
    if (budget-- <= 0) return '';
    if (typeof value === 'number') return rounded(value, DIGITS.double);
    if (typeof value === 'string') return stringify(folders.reduce((text, one) => text.replaceAll(one, '.'), value));
    if (typeof value === 'function') return 'function';
    if (typeof value !== 'object' || value === null) return String(value);
    if (ancestors.has(value) || ancestors.size >= MAX_DEPTH) return '…';
    ancestors.add(value);
    try {
      return describeObject(value);
    } catch {
      // A getter or a proxy has thrown.
      return '?';
    } finally {
      ancestors.delete(value);
    }
  }

  function list<Item>(items: ArrayLike<Item>, describeItem: (item: Item) => string): string {
    return `[${sampleOf(items).map(describeItem).join(', ')}]${items.length > MAX_ITEMS ? ` of ${items.length}` : ''}`;
  }

  function describeObject(value: object): string {
    if (Array.isArray(value)) return list(value, describe);
    if (value instanceof Float32Array) return list(value, (item) => rounded(item, DIGITS.single));
    if (value instanceof Float64Array) return list(value, describe);
    if (isAnyArrayBuffer(value)) return describeObject(new Uint8Array(value));
    if (ArrayBuffer.isView(value)) {
      const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
      const isShort = 'length' in value && Number(value.length) <= MAX_ITEMS;
      return isShort ? list(value as Uint8Array, String) : `${bytes.length} bytes #${hashOf(bytes)}`;
    }
    if (isMap(value) || isSet(value)) return `{${[...value].map(describe).sort().join(', ')}}`;
    if (isDate(value) || isBoxedPrimitive(value)) return describe(value.valueOf());
    if (isRegExp(value) || isNativeError(value)) return describe(String(value));
    const { toJSON } = value as { toJSON?: unknown };
    if (typeof toJSON === 'function') return describe(toJSON.call(value));
    // A class may keep its value in another way, and return the same.
    const isInstance = ![null, Object.prototype].includes(Object.getPrototypeOf(value));
    const members = Object.keys(value)
      .filter((key) => !(isInstance && key.startsWith('_')))
      .sort()
      .map((key) => [key, Reflect.get(value, key)])
      .filter(([, member]) => member !== undefined);
    if (isInstance && members.length === 0) return describe(shownBy(value));
    return `{${members.map(([key, member]) => `${key}: ${describe(member)}`).join(', ')}}`;
  }

  const text = describe(root);
  return text.length <= MAX_LENGTH ? text : `${[...text.slice(0, 80)].slice(0, 40).join('')}… #${hashOf(text)}`;
}
