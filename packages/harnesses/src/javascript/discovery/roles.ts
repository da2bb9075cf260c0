// Tells the files of benchmarks from their helpers, by which imports which.
import { folderOf } from '../../common/repository-files.js';
import { CONVENTIONAL, type Outline } from './outline.js';

/** A script is a benchmark that can't be sliced. */
export type Role = 'benchmark' | 'helper' | 'script' | 'other';

export interface Roles {
  roleOf(path: string): Role;
  /** The files that were read, and that it imports, loads or starts, however indirectly. */
  partsOf(path: string): string[];
  reachesLibrary(path: string): boolean;
}

const PLAIN_NAME = /(^|[/.])bench(es|marks?)?(\/(index|run))?\.\w+$/;
const TEMPLATE = /(^|\/)_*(template|skeleton)\.\w+$/;

export function rolesOf(outlines: Map<string, Outline>): Roles {
  /** It would do the same if Node were given it. */
  const standsAlone = (path: string): boolean => {
    const one = outlines.get(path);
    return one !== undefined && !one.exports && !one.isWorker && (one.hasBench === true || one.runs);
  };
  const uses = new Map(
    [...outlines].map(([path, { imports, workers, isLoader }]) => {
      const isCase = (other: string): boolean => other.startsWith(folderOf(path)) && !standsAlone(other);
      const cases = isLoader && folderOf(path) !== '' ? [...outlines.keys()].filter(isCase) : [];
      // A helper that loads cases is not the user of the script that calls it.
      const loaded = cases.filter(
        (other) => !outlines.get(other)?.imports.includes(path) || !outlines.get(path)?.exports,
      );
      return [path, [...imports, ...workers, ...loaded].filter((other) => other !== path && outlines.has(other))];
    }),
  );

  function partsOf(path: string, passes = (_part: string): boolean => true): string[] {
    const found = new Set([path]);
    for (const one of found) for (const part of uses.get(one) ?? []) if (passes(part)) found.add(part);
    return [...found].slice(1);
  }
  const hasLibrary = (path: string): boolean => outlines.get(path)?.importsLibrary ?? false;
  const reachesLibrary = (path: string): boolean => [path, ...partsOf(path)].some(hasLibrary);

  const needsParent = (path: string): boolean => {
    const one = outlines.get(path);
    return Boolean(one && (one.isWorker || one.takesArgument) && (one.times || reachesLibrary(path)));
  };

  function roleOf(path: string): Role {
    const one = outlines.get(path);
    if (!one) return 'other';
    const { hasBench } = one;
    const isUsed = [...uses.values()].some((parts) => parts.includes(path));
    if (isUsed && one.exports && !CONVENTIONAL.test(path)) return 'helper';
    if (hasBench === true || (hasBench && outlines.get(hasBench)?.importsHarness)) return 'benchmark';
    if (isUsed && !standsAlone(path)) return 'helper';
    const isChild = one.isWorker && [...outlines.values()].some(({ children }) => children.includes(path));
    if (isChild || one.isForBrowser || TEMPLATE.test(path) || (one.exports && !one.acts)) return 'helper';
    if (one.isTest === true || (one.isTest && !reachesLibrary(one.isTest))) return 'other';

    // One that only gathers files that stand alone would repeat their benchmarks.
    const own = [path, ...partsOf(path, (part) => !standsAlone(part))];
    const isGatherer = !one.adds && partsOf(path).some((part) => standsAlone(part) && reachesLibrary(part));
    if (isGatherer) return 'helper';
    if (own.some(hasLibrary)) return one.startsItself ? 'script' : 'benchmark';
    if (one.isWorker) return 'helper';
    if (own.some((part) => outlines.get(part)?.times) || one.children.some(needsParent)) return 'script';
    if (one.spawns) return 'helper';
    return PLAIN_NAME.test(path) && one.acts ? 'script' : 'other';
  }

  return { roleOf, partsOf, reachesLibrary };
}
