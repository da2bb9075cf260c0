import type { Count } from '../counters.js';

const UNITS = new Map([
  ['msec', { unit: 'ns', size: 1e6 }],
  ['ns', { unit: 'ns', size: 1 }],
]);

/** perf adds `:u` where it may count only user code, and on a hybrid CPU names each kind of core. */
function spellings(printed: string): string[] {
  const bare = printed.replace(/^(?:cpu_\w+|armv\w+|apple_\w+)\/([^/]+)\/(\w*)$/, (_, name, modifiers) =>
    modifiers ? `${name}:${modifiers}` : name,
  );
  return [printed, bare].flatMap((name) => [name, name.replace(/:?u$/, '')]);
}

/** Reads `perf stat -x ';'`. An event that wasn't counted is left out. */
export function readPerfStat(text: string, events: string[]): Count[] {
  const counts = new Map<string, Count>();
  for (const line of text.split('\n')) {
    const [amount = '', printedUnit = '', printed = ''] = line.split(';');
    const name = spellings(printed).find((one) => events.includes(one));
    if (name === undefined || !/^\d{1,30}([.,]\d+)?$/.test(amount)) continue;
    const { unit, size } = UNITS.get(printedUnit) ?? { unit: '', size: 1 };
    const value = Number(amount.replace(',', '.')) * size;
    counts.set(name, { name, unit, value: value + (counts.get(name)?.value ?? 0) });
  }
  return [...counts.values()];
}
