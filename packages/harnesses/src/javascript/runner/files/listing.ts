import { readFileSync } from 'node:fs';
import { describeError } from '../describe-error.js';
import { type Benchmark, type Benchmarks, MAX_NAME_LENGTH, refuseTooMany } from '../registry.js';
import { relativeTo } from '../system/paths.js';

const MAX_NAMES_IN_WARNING = 3;
const MAX_FAULTS = { count: 20, length: 2000 };

export function distinctName(name: string, taken: { has(name: string): boolean }): string {
  let distinct = name;
  for (let count = 2; taken.has(distinct); count++) distinct = `${name} [${count}]`;
  return distinct;
}

/** What loading a file yields besides its benchmarks. */
export interface Remarks {
  warnings: Set<string>;
  skipped: Set<string>;
  faults: Set<string>;
}

/** Where another harness's benchmarks become ours. */
export interface Listing {
  /** Gives the name. */
  add(titles: string[], prepare: () => Promise<Benchmark>): string;
  /** Before any number that tells it from another. */
  nameOf(titles: string[]): string;
  /** A title may be given as a function, which stands for its name. */
  titleOf(title: unknown): string;
  warn(text: string): void;
  /** Notes what may have cut the list short: an exception, or a text. */
  fault(cause: unknown): void;
  /** Each list of titles is a benchmark that the file switches off. */
  skip(benchmarks: string[][]): void;
}

export function createListing(
  compiledFile: string,
  path: string,
  benchmarks: Benchmarks,
  { warnings, skipped, faults }: Remarks,
): Listing {
  const root = process.cwd();
  let renamed: string[] | undefined;

  /** Bundling puts a number after a name that another module has too. The source map lists those names. */
  function originalName(name: string): string {
    if (!/\d$/.test(name)) return name;
    renamed ??= JSON.parse(readFileSync(`${compiledFile}.map`, 'utf8')).names as string[];
    const isOrigin = (one: string): boolean => name.startsWith(one) && /^\d+$/.test(name.slice(one.length));
    return renamed.filter(isOrigin).sort().at(-1) ?? name;
  }

  /** The checkout's path differs between the sides. */
  const nameOf = (titles: string[]): string =>
    (relativeTo(root, titles.filter(Boolean).join(' > ')) || 'anonymous').slice(0, MAX_NAME_LENGTH - 10);

  return {
    add(titles, prepare) {
      const name = distinctName(nameOf(titles), benchmarks);
      refuseTooMany(benchmarks.set(name, prepare).size);
      return name;
    },
    nameOf,
    titleOf: (title) => (typeof title === 'function' ? originalName(title.name) : String(title)),
    warn: (text) => void warnings.add(`${path} ${text}`),
    fault(cause) {
      const text = typeof cause === 'string' ? cause : describeError(cause, compiledFile, root);
      // The last is the likeliest to have ended it.
      if (faults.size === MAX_FAULTS.count) faults.delete([...faults][0] ?? '');
      faults.add(relativeTo(root, text).slice(0, MAX_FAULTS.length));
    },
    skip(all) {
      const names = all.map(nameOf);
      for (const name of names) skipped.add(name);
      const more = names.length > MAX_NAMES_IN_WARNING ? `, and ${names.length - MAX_NAMES_IN_WARNING} more` : '';
      if (names.length > 0) this.warn(`skips ${names.slice(0, MAX_NAMES_IN_WARNING).join(', ')}${more}.`);
    },
  };
}
