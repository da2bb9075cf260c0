import { groupBy } from '@perfbot/stats';

/** A runner tells benchmarks of one name apart by a number in brackets. */
const sharedNameOf = (name: string): string => name.replace(/ \[\d+\]$/, '');

/** The names that only their order pairs, where the sides have different numbers of them. */
export function unpairedDuplicates(base: string[], head: string[]): Set<string> {
  const [before, after] = [groupBy(base, sharedNameOf), groupBy(head, sharedNameOf)];
  return new Set(
    [...after].flatMap(([shared, names]) => {
      const others: string[] = before.get(shared) ?? [];
      const isByOrder = [names, others].some((all) => all.includes(shared) && all.length > 1);
      return isByOrder && others.length > 0 && others.length !== names.length ? [...names, ...others] : [];
    }),
  );
}
