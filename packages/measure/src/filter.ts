/** Whether any glob matches the name, with or without its parameters. `*` and `?` are wild, and case is ignored. */
export function matchesFilters(name: string, globs: string[]): boolean {
  const names = [name, name.split('(', 1)[0] ?? name].map((one) => [...one.toLowerCase()]);
  return globs.length === 0 || globs.some((glob) => names.some((one) => matches(one, [...glob.toLowerCase()])));
}

// Not a regular expression, which a glob with many stars would keep busy for ever.
function matches(text: string[], glob: string[]): boolean {
  let [at, next, star, starAt] = [0, 0, -1, 0];
  while (at < text.length) {
    if (glob[next] === '*') [star, starAt, next] = [next, at, next + 1];
    else if (glob[next] === '?' || glob[next] === text[at]) [at, next] = [at + 1, next + 1];
    else if (star >= 0) [starAt, at, next] = [starAt + 1, starAt + 1, star + 1];
    else return false;
  }
  return glob.slice(next).every((character) => character === '*');
}
