// The libraries whose files are scripts that run themselves.

export type Library = 'benchmark' | 'tinybench';

const SPECIFIER =
  /^(?:npm:|.*\/node_modules\/)?(benchmark|tinybench)(?:@[^/]*)?(?:\/(?:benchmark|dist\/index)(?:\.c?js)?)?$/;
/** Packages that load one of them for their users. */
const WRAPPERS = ['benny', 'benchtable', 'benchmarked'];
const IMPORT = /(?:\bfrom|\brequire\s*\(|\bimport(?:\s*\()?)\s*['"`]([^'"`\n]{1,300})['"`](?!\s*\+)/g;

export const libraryOf = (specifier: string): Library | undefined => SPECIFIER.exec(specifier)?.[1] as Library;

export const leadsToLibrary = (specifier: string): boolean => SPECIFIER.test(specifier) || WRAPPERS.includes(specifier);

/** What a text imports or requires by a plain name. */
export const specifiersIn = (code: string): string[] => [...code.matchAll(IMPORT)].map(([, name = '']) => name);
