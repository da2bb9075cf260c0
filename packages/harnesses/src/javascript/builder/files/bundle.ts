import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from 'esbuild';
import { BRIDGE, type Dialect, VITEST_WORKER_NAMES } from '../../runner/files/settings.js';
import { type Esbuild, FOR_NODE } from '../esbuild.js';
import { type Graph, HARNESS, SCRIPT } from './module-graph.js';
import { isCommonJs } from './what-to-bundle.js';

export interface Recipe {
  dialect: Dialect;
  format: 'esm' | 'cjs';
  graph: Graph;
  bundled: Set<string>;
}

const EXPORTS: Record<string, string> = {
  perfbot: 'bench',
  mitata:
    'bench, baseline, group, run, summary, compact, barplot, boxplot, lineplot, flags, measure, B, do_not_optimize',
  vitest: `bench, describe, suite, test, it, beforeAll, afterAll, beforeEach, afterEach, aroundEach,
    onTestFailed, onTestFinished, expectTypeOf, assertType, ${VITEST_WORKER_NAMES}`,
};

/** A bundled module that asks where it is gets a variable of this name, on a line that it already has. */
const PLACE = '__perfbot_place';
const ASKS_PLACE = /import\.meta|__dirname|__filename|require\.(resolve|main)/;
const PROLOGUE = /^\uFEFF?(#!.*\n)?((\s|\/\/.*\n|\/\*[^*]*\*+([^/*][^*]*\*+)*\/)*['"]use strict['"];?)?/;
const PLACE_DECLARATION = new RegExp(`;const ${PLACE} = .*?"\\);`, 'g');
const DEFINITIONS = {
  'import.meta': `${PLACE}.meta`,
  __dirname: `${PLACE}.meta.dirname`,
  __filename: `${PLACE}.meta.filename`,
  'require.resolve': `${PLACE}.require.resolve`,
};
export const REQUIRE =
  "import * as __perfbot_module from 'node:module'; var require = __perfbot_module.createRequire(import.meta.url);";

export const withoutPlaces = (quotedCode: string): string => quotedCode.replace(PLACE_DECLARATION, '');

/** Beside the source, so that what is imported by a computed name is found from there. */
export function stemOf(path: string): string {
  return join(dirname(path), `.perfbot-${createHash('sha256').update(path).digest('hex').slice(0, 12)}`);
}

export const extensionOf = (format: Recipe['format']): string => (format === 'esm' ? '.mjs' : '.cjs');

function withPlace(path: string, isMain: boolean): string | null {
  const source = readFileSync(path, 'utf8');
  if (!ASKS_PLACE.test(source)) return null;
  return source
    .replace(/\brequire\.main\s*([!=])==?\s*module\b/g, (_, sign) => String(isMain === (sign === '=')))
    .replace(PROLOGUE, (prologue) => `${prologue};const ${PLACE} = ${BRIDGE}.scopeOf(${JSON.stringify(path)});`);
}

function filePlugin({ dialect, format, graph, bundled }: Recipe, entries: string[]): Plugin {
  return {
    name: 'perfbot',
    setup(build) {
      build.onResolve({ filter: /^/ }, ({ path: specifier, importer, kind, namespace }) => {
        if (namespace === 'interop')
          return { path: specifier, ...(kind === 'require-call' ? { external: true } : { namespace: 'commonjs' }) };
        if (namespace === 'commonjs') return { path: specifier, external: true };
        const harness = HARNESS.exec(specifier)?.[1];
        if (harness) return { path: harness, namespace: 'harness' };
        const found = graph
          .get(relative('.', importer))
          ?.imports.find((one) => one.specifier === specifier && one.kind === kind);
        if (!found || (found.path !== null && bundled.has(found.path))) return undefined;
        if (found.path === null) return { path: specifier, external: true };
        const path = resolve(found.path);
        const isImport = kind === 'dynamic-import' || (kind === 'import-statement' && format === 'esm');
        if (!isImport) return { path, external: true };
        if (!SCRIPT.test(path)) return undefined;
        if (dialect === 'vitest' && isCommonJs(found.path)) return { path, namespace: 'interop' };
        return { path: pathToFileURL(path).href, external: true };
      });

      build.onLoad({ filter: /^/, namespace: 'harness' }, ({ path }) => ({
        contents: `export const { ${EXPORTS[path]} } = ${BRIDGE}.api('${path}');`,
      }));
      // vitest lets any member of a CommonJS module be imported by name, and unwraps a compiled default export.
      build.onLoad({ filter: /^/, namespace: 'interop' }, ({ path }) => ({
        contents: `export * from ${JSON.stringify(path)}; const all = require(${JSON.stringify(path)});
          export default all?.__esModule && 'default' in all ? all.default : all;`,
      }));
      build.onLoad({ filter: /^/, namespace: 'commonjs' }, ({ path }) => ({
        contents: `module.exports = require(${JSON.stringify(path)});`,
      }));
      build.onLoad({ filter: SCRIPT, namespace: 'file' }, ({ path }) => {
        const own = relative('.', path);
        const contents = withPlace(own, entries.includes(own));
        return contents === null ? undefined : { contents, loader: 'default' };
      });
    },
  };
}

/** Writes a program for each file. One build reads each module once, however many of the files import it. */
export async function bundle(esbuild: Esbuild, recipe: Recipe, paths: string[]): Promise<void> {
  const { format } = recipe;
  await esbuild.build({
    ...FOR_NODE,
    entryPoints: paths.map((path) => ({ in: `./${path}`, out: stemOf(path) })),
    outdir: '.',
    outExtension: { '.js': extensionOf(format) },
    format,
    banner: format === 'esm' ? { js: REQUIRE } : {},
    define: DEFINITIONS,
    sourcemap: 'external',
    sourcesContent: false,
    plugins: [filePlugin(recipe, paths)],
  });
}
