import { isMap, isProxy, isSet, isTypedArray } from 'node:util/types';
import { closureVariables } from './closure-variables.js';

export type Collection = unknown[] | Uint8Array | Map<unknown, unknown> | Set<unknown>;

const MAX_VISITS = 2000;
const MAX_FUNCTIONS = 20;
const MAX_MEMBERS = 50;

/**
 * The collections that a benchmark may read, with a name for each: those in its state, and those that its source names,
 * or that of a function which it names.
 */
export function findInputs(fn: object, state: unknown): Map<Collection, string> {
  const inputs = new Map<Collection, string>();
  const seen = new Set<unknown>();
  const queue: { name: string; value: unknown; words: Set<string> }[] = [];
  let functions = 0;

  function enter(one: object): Set<string> {
    const words = new Set(Function.prototype.toString.call(one).match(/[\p{ID_Continue}$]+/gu));
    for (const [name, value] of closureVariables(one)) if (words.has(name)) queue.push({ name, value, words });
    return words;
  }

  const ownWords = enter(fn);
  queue.unshift({ name: 'its argument', value: state, words: ownWords });
  for (const { name, value, words } of queue) {
    if (seen.size >= MAX_VISITS) break;
    if (Object(value) !== value || seen.has(value) || isProxy(value)) continue;
    seen.add(value);
    if (typeof value === 'function' && functions++ < MAX_FUNCTIONS) enter(value);
    if (Array.isArray(value) || isTypedArray(value) || isMap(value) || isSet(value)) {
      inputs.set(value as Collection, name);
      if (Array.isArray(value))
        for (const item of value.slice(0, MAX_MEMBERS)) queue.push({ name, value: item, words });
      continue;
    }
    for (const key of Object.keys(value as object).slice(0, MAX_VISITS)) {
      // Not through a getter, which could do anything.
      const member = Object.getOwnPropertyDescriptor(value, key)?.value;
      if (typeof member !== 'function' || words.has(key)) queue.push({ name: key, value: member, words });
    }
  }
  return inputs;
}
