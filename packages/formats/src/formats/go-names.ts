// Go ends each name with -GOMAXPROCS, unless that is 1. So the 8 of `BenchmarkPut/size-8` may be either.
import type { Entry } from '../format.js';

const PROCESSORS = /-[1-9]\d{0,2}$/;
/** Go numbers the sub-benchmarks that share a name, or have none. */
const NUMBERED = /#\d{2,}(?=$|\/|-\d+$)/g;

const suffixOf = (name: string): string => PROCESSORS.exec(name)?.[0] ?? '';
const isTopLevel = (name: string): boolean => !name.includes('/');

/**
 * A function's own name has no hyphen, so it loses the suffix, unless that tells its runs with `-cpu 1,4` apart.
 * A sub-benchmark keeps the name that was printed, and gets a short one too where the log shows the suffix.
 */
export function withGoNames(entries: Entry[], suffix: string): Entry[] {
  const counts = new Map<string, Set<string>>();
  for (const entry of entries) {
    // A benchmark that fails or skips at once is named with no suffix.
    if (!('measures' in entry) && suffixOf(entry.name) === '') continue;
    const own = entry.name.replace(PROCESSORS, '');
    counts.set(own, (counts.get(own) ?? new Set<string>()).add(suffixOf(entry.name)));
  }
  return entries.map((entry) => {
    const { name } = entry;
    const own = name.replace(PROCESSORS, '');
    if (isTopLevel(name)) return counts.get(own)?.size === 1 ? { ...entry, name: own } : entry;
    const shared = name.replace(NUMBERED, '');
    return {
      ...entry,
      shortName: suffix !== '' && name.endsWith(suffix) ? own : undefined,
      sharedName: shared === name ? undefined : shared,
    };
  });
}

/** The suffix that Go gave every name of this log, or nothing where there is none or it can't be told. */
export function processorSuffix(entries: Entry[], cores: number | undefined): string {
  const measured = entries.filter((entry) => 'measures' in entry).map(({ name }) => name);
  const [suffix = '', ...others] = new Set(measured.map(suffixOf));
  if (others.length > 0 || suffix === '-1') return '';
  const ends = new Set(measured.map((name) => name.slice(name.lastIndexOf('/') + 1).replace(PROCESSORS, '')));
  const isShown = measured.some(isTopLevel) || ends.size > 1 || [...ends].some((end) => /-\d+$/.test(end));
  return isShown || suffix === `-${cores}` ? suffix : '';
}
