import { groupBy } from '@perfbot/stats';

/** Deeper than any two paths of one checkout need, to be told apart. */
const MAX_PARTS = 32;

/** The shortest end of each path that no other has, which leaves out where the checkout was. */
export function shortPaths(paths: string[]): Map<string, string> {
  const short = new Map<string, string>();
  let open = [...new Set(paths)];
  for (let parts = 1; parts <= MAX_PARTS && open.length > 0; parts++) {
    for (const path of open) short.set(path, path.split(/[\\/]/).slice(-parts).join('/'));
    open = [...groupBy(open, (path) => short.get(path)).values()].filter(({ length }) => length > 1).flat();
  }
  return short;
}
