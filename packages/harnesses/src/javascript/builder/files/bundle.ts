import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { BuildOptions, Plugin } from 'esbuild';
import type { Dialect } from '../../runner/files/settings.js';
import { dirname, join, relative, resolve } from '../../runner/system/paths.js';
import { type Esbuild, FOR_NODE } from '../esbuild.js';
import { bridgePlugin, interopOf } from './bridge-plugin.js';
import { type Graph, SCRIPT } from './module-graph.js';
import { PLACE_DEFINITIONS, withLateImports, withPlace } from './place.js';
import { isCommonJs } from './what-to-bundle.js';

export interface Recipe {
  dialect: Dialect;
  format: 'esm' | 'cjs';
  graph: Graph;
  bundled: Set<string>;
}

const REQUIRE =
  "import * as __perfbot_module from 'node:module'; var require = __perfbot_module.createRequire(import.meta.url);";

/** Beside the source, so that what is imported by a computed name is found from there. */
export function stemOf(path: string): string {
  return join(dirname(path), `.perfbot-${createHash('sha256').update(path).digest('hex').slice(0, 12)}`);
}

export const extensionOf = (format: Recipe['format']): string => (format === 'esm' ? '.mjs' : '.cjs');

function filePlugin({ dialect, format, graph, bundled }: Recipe, entries: string[]): Plugin {
  return {
    name: 'perfbot',
    setup(build) {
      build.onResolve({ filter: /^/ }, ({ path: specifier, importer, kind }) => {
        const module = graph.get(relative('.', importer));
        const found = module?.imports.find((one) => one.specifier === specifier && one.kind === kind);
        if (!found || (found.path !== null && bundled.has(found.path))) return undefined;
        if (found.path === null) return { path: specifier, external: true };
        const path = resolve(found.path);
        const isImport = kind === 'dynamic-import' || (kind === 'import-statement' && format === 'esm');
        if (!isImport) return { path, external: true };
        if (!SCRIPT.test(path)) return undefined;
        if (dialect === 'vitest' && isCommonJs(found.path)) return interopOf(path, specifier, module?.code);
        return { path: pathToFileURL(path).href, external: true };
      });

      build.onLoad({ filter: SCRIPT, namespace: 'file' }, ({ path }) => {
        const own = relative('.', path);
        const source = readFileSync(own, 'utf8');
        const contents = withPlace(dialect === 'script' ? withLateImports(source) : source, own, entries.includes(own));
        return contents === null ? undefined : { contents, loader: 'default' };
      });
    },
  };
}

export function optionsFor(format: Recipe['format']): BuildOptions {
  return {
    ...FOR_NODE,
    outdir: '.',
    outExtension: { '.js': extensionOf(format) },
    format,
    banner: format === 'esm' ? { js: REQUIRE } : {},
    define: PLACE_DEFINITIONS,
    sourcemap: 'external',
    sourcesContent: false,
  };
}

/** Writes a program for each file. One build reads each module once, however many of the files import it. */
export async function bundle(esbuild: Esbuild, recipe: Recipe, paths: string[]): Promise<void> {
  await esbuild.build({
    ...optionsFor(recipe.format),
    entryPoints: paths.map((path) => ({ in: `./${path}`, out: stemOf(path) })),
    plugins: [bridgePlugin(), filePlugin(recipe, paths)],
  });
}
