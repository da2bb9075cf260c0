/** Deeper than any two paths of one checkout need, to be told apart. */
const MAX_PARTS = 32;

/** The shortest end of each path that no other has, which leaves out where the checkout was. */
export function shortPaths(paths: string[]): Map<string, string> {
  const short = new Map<string, string>();
  let open = [...new Set(paths)];
  for (let parts = 1; parts <= MAX_PARTS && open.length > 0; parts++) {
    const counts = new Map<string | undefined, number>();
    for (const path of open) {
      const end = path.split(/[\\/]/).slice(-parts).join('/');
      short.set(path, end);
      counts.set(end, (counts.get(end) ?? 0) + 1);
    }
    open = open.filter((path) => counts.get(short.get(path)) !== 1);
  }
  return short;
}
