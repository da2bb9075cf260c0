import picomatch from 'picomatch';

/**
 * Whether a path matches any of the globs and none that begins with `!`. A glob that names a folder stands for all that
 * is in it. Only `*`, `**`, `?`, brackets and braces are wild.
 */
export function pathMatcher(globs: string[]): (path: string) => boolean {
  const compile = (some: string[]): ((path: string) => boolean) =>
    picomatch(
      some.map((glob) => glob.replace(/\/+$/, '').replace(/[()|+]/g, '\\$&')).flatMap((glob) => [glob, `${glob}/**`]),
      { dot: true, noextglob: true, nonegate: true, windows: false },
    );
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const isWanted = wanted.length === 0 && globs.length > 0 ? () => true : compile(wanted);
  const isUnwanted = compile(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (path) => isWanted(path) && !isUnwanted(path);
}

/** The folders or files under which everything that the globs match lies. `.` is the whole checkout. */
export function rootsOf(globs: string[]): string[] {
  const roots = globs
    .filter((glob) => !glob.startsWith('!'))
    .map((glob) => glob.replace(/(^|\/)[^/]*[*?[{].*$/, '').replace(/\/+$/, '') || '.');
  const isInside = (root: string, other: string): boolean =>
    root !== other && (other === '.' || root.startsWith(`${other}/`));
  return roots.length === 0
    ? ['.']
    : [...new Set(roots)].filter((root) => !roots.some((other) => isInside(root, other)));
}
