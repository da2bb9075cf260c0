// Node's hooks for the imports of a script.
import { existsSync } from 'node:fs';
import type { InitializeHook, ResolveHook } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { libraryOf } from '../libraries.js';
import { compileLate } from './compile-late.js';

const STAND_INS = { benchmark: './benchmark-js/stand-in.js', tinybench: './tinybench.js' };

let root = '';

export const initialize: InitializeHook<string> = (folder) => {
  root = folder;
};

/** TypeScript names a file by what it compiles to, or with no extension. */
function sourceOf(specifier: string, parent: string | undefined): string | undefined {
  if (!/^(\.{0,2}\/|file:)/.test(specifier)) return undefined;
  const path = fileURLToPath(new URL(specifier, parent));
  return [path.replace(/js$/, 'ts'), `${path}.ts`, `${path}/index.ts`].find(existsSync);
}

export const resolve: ResolveHook = async (specifier, context, next) => {
  const library = libraryOf(specifier);
  if (library) return { url: new URL(STAND_INS[library], import.meta.url).href, format: 'module', shortCircuit: true };
  const found = await (async () => next(specifier, context))().catch((error: unknown) => {
    const source = sourceOf(specifier, context.parentURL);
    if (!source) throw error;
    return { url: pathToFileURL(source).href, shortCircuit: true };
  });
  const url = new URL(found.url);
  if (url.protocol !== 'file:' || !/\.(m?ts|[jt]sx)$/.test(url.pathname)) return found;
  const compiled = pathToFileURL(compileLate(root, fileURLToPath(url), 'esm'));
  return { url: compiled.href + url.search, format: 'module', shortCircuit: true };
};
