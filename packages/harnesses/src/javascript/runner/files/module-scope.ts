import { createRequire } from 'node:module';
import { dirname, isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';

/** The `require` and `import.meta` that a bundled module would have, had Node loaded it. */
export function moduleScopeOf(filename: string, isMain: boolean, extras: object): object {
  const url = pathToFileURL(filename).href;
  const require = createRequire(filename);
  const resolve = (specifier: string): string => {
    const found = /^(\.{0,2}\/|\w+:)/.test(specifier) ? specifier : require.resolve(specifier);
    return isAbsolute(found) ? pathToFileURL(found).href : new URL(found, url).href;
  };
  const load = (specifier: string, options?: ImportCallOptions): Promise<unknown> =>
    import(resolve(specifier), options);
  return {
    require,
    import: load,
    meta: { url, filename, dirname: dirname(filename), main: isMain, resolve, ...extras },
  };
}
