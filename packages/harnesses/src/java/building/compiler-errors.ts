/** As javac, Maven and Kotlin begin an error: with the path of its file. */
const ERROR = /^(?:\[ERROR\] |e: (?:file:\/\/)?)?\s*(\/.+?\.(?:java|kt)):(?:\[\d+[,\]]|\d+: error|\d+:\d+ | \(\d+)/;
const DETAIL = /^(?:\[ERROR\] )?\s+(?:symbol|location|required|found|reason):/;
const MAX_LINES = 20;

/** The errors of each file in a build's log, by the file's path from `root`. */
export function errorsByFile(log: string, root: string): Map<string, string> {
  const found = new Map<string, string[]>();
  let current: string[] | undefined;
  for (const line of log.split('\n')) {
    const path = ERROR.exec(line.slice(0, 2000))?.[1];
    const text = line.replace(/^\[ERROR\] /, '').replaceAll(`${root}/`, '');
    if (path?.startsWith(`${root}/`)) {
      const own = path.slice(root.length + 1);
      const lines = found.get(own) ?? [];
      found.set(own, lines);
      // Both tools say it all again at the end.
      current = lines.some((one) => one.trim() === text.trim()) ? undefined : lines;
      current?.push(text);
    } else if (DETAIL.test(line)) current?.push(text);
  }
  return new Map([...found].map(([path, lines]) => [path, lines.slice(0, MAX_LINES).join('\n')]));
}

/** What javac says of a class or a member that this side may not have yet. */
export const isMissingApi = (errors: string): boolean =>
  /cannot find symbol|does not exist|cannot be applied to|no suitable (?:method|constructor)|Unresolved reference/i.test(
    errors,
  );
