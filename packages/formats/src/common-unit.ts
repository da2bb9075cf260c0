import { nanosecondsIn, scaled, split } from './units.js';

const PREFIXES = 'kmgt';

/** kB is 1,000 bytes and KiB 1,024. A bare K is 1,024 too, as `ls` and the JVM mean it. */
function bytesIn(word: string): number | undefined {
  if (/^(B|[Bb]ytes?)$/.test(word)) return 1;
  const [, prefix, ending] = /^([kKMGT])(iB|B|bytes|)$/.exec(word) ?? [];
  if (!prefix || word === 'k') return undefined;
  return (ending === 'iB' || ending === '' ? 1024 : 1000) ** (PREFIXES.indexOf(prefix.toLowerCase()) + 1);
}

export function isKnownUnit(unit: string): boolean {
  const [what, per = ''] = split(unit);
  return [nanosecondsIn(what), bytesIn(what), nanosecondsIn(per)].some((size) => size !== undefined);
}

/** Times in ns, sizes in B and rates by the second, so that two sides compare whichever units they chose. */
export function inCommonUnit(value: number, unit: string): { value: number; unit: string } {
  if (unit === 'ns') return { value, unit };
  const [what, per] = split(unit);
  const [nanoseconds, bytes, perNanoseconds] = [nanosecondsIn(what), bytesIn(what), nanosecondsIn(per ?? '')];
  const top = nanoseconds ? 'ns' : bytes ? 'B' : what;
  const factor = (nanoseconds ?? bytes ?? 1) * (perNanoseconds ? 1e9 / perNanoseconds : 1);
  const bottom = perNanoseconds ? 's' : per;
  // A time is always that of one operation.
  const isPlain = bottom === undefined || (nanoseconds !== undefined && /^(op|iter)/.test(bottom));
  return { value: scaled(value, factor), unit: isPlain ? top : `${top}/${bottom}` };
}
