import type { Naming } from './reading.js';

/** Each name as it is the first time, and then with #2, #3 and so on. */
export function uniqueNames(names: string[]): Naming[] {
  const taken = new Set(names);
  const counts = new Map<string, number>();
  return names.map((name) => {
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && taken.has(`${name} #${count}`)) count++;
    counts.set(name, count);
    return count === 1 ? { name } : { name: `${name} #${count}`, sharedName: name };
  });
}
