// What the suites for other harnesses have in common. Measuring has no network, and the build's HOME is thrown away, so
// each of them leaves all that it needs in the checkout.
import { posix } from 'node:path';
import type { FoundSuite } from '../language.js';
import { literalGlob, type RepositoryFiles } from './repository-files.js';
import { quoted } from './shell.js';

/** The most that one suite may have. */
const MAX_BENCHMARKS = 200;

export interface Source {
  path: string;
  folder: string;
  text: string;
}

/** The files whose path and text both match. */
export async function sourcesWith(files: RepositoryFiles, name: RegExp, content: RegExp): Promise<Source[]> {
  const sources: Source[] = [];
  for (const path of files.paths.filter((one) => name.test(one))) {
    const text = (await files.read(path)) ?? '';
    if (content.test(text)) sources.push({ path, folder: posix.dirname(path), text });
  }
  return sources;
}

/** A path as an argument, which must not look like an option. */
export const argument = (path: string): string => quoted(path.startsWith('-') ? `./${path}` : path);

export const within = (folder: string, command: string): string =>
  folder === '.' ? command : `cd ${argument(folder)} && ${command}`;

export interface Part {
  /** Tells its rows from those of the suite's other parts. */
  name: string;
  build: string[];
  /** The paths of its benchmarks' sources. */
  files: string[];
  benchmark: Record<string, unknown>;
}

export function suitesOf(name: string, image: string, parts: Part[], comment?: string): FoundSuite[] {
  return Array.from({ length: Math.ceil(parts.length / MAX_BENCHMARKS) }, (_, index) => {
    const some = parts.slice(index * MAX_BENCHMARKS, (index + 1) * MAX_BENCHMARKS);
    const files = [...new Set(some.flatMap((part) => part.files))].map(literalGlob);
    const suite = {
      image,
      ...(files.length > 0 ? { files } : {}),
      build: [...new Set(some.flatMap((part) => part.build))],
      benchmarks: some.map((part) => ({
        ...(parts.length > 1 ? { name: part.name.slice(-200) } : {}),
        ...part.benchmark,
      })),
    };
    return { name, suite, comment };
  });
}
