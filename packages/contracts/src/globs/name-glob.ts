/** `*` and `?` are wild, and case is ignored. Not a regular expression, which many stars would keep busy for ever. */
export function matchesGlob(name: string, pattern: string): boolean {
  const [text, glob] = [[...name.toLowerCase()], [...pattern.toLowerCase()]];
  let [at, next, star, starAt] = [0, 0, -1, 0];
  while (at < text.length) {
    if (glob[next] === '*') [star, starAt, next] = [next, at, next + 1];
    else if (glob[next] === '?' || glob[next] === text[at]) [at, next] = [at + 1, next + 1];
    else if (star >= 0) [starAt, at, next] = [starAt + 1, starAt + 1, star + 1];
    else return false;
  }
  return glob.slice(next).every((character) => character === '*');
}
