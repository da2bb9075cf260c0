import { readFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { Plugin } from 'esbuild';
import { locationOf } from './esbuild.js';

/** What Node can't load by itself. All else stays out of the bundle, and runs just as its users run it. */
const BUNDLED = /\.([cm]?ts|[jt]sx|json)$/;
const OWN_RESOLUTION = 'perfbot';

export function snippetPlugin(format: 'esm' | 'cjs'): Plugin {
  return {
    name: 'perfbot',
    setup(build) {
      build.onResolve({ filter: /^perfbot$/ }, ({ path }) => ({ path, namespace: 'api' }));
      build.onLoad({ filter: /^/, namespace: 'api' }, () => ({ contents: 'export const { bench } = globalThis;' }));

      build.onResolve({ filter: /^/ }, async ({ path, kind, importer, resolveDir, pluginData, with: attributes }) => {
        if (pluginData === OWN_RESOLUTION || isBuiltin(path)) return undefined;
        const found = await build.resolve(path, {
          kind,
          importer,
          resolveDir,
          with: attributes,
          pluginData: OWN_RESOLUTION,
        });
        if (found.errors.length > 0 || found.namespace !== 'file' || BUNDLED.test(found.path)) return undefined;
        const isImport = kind === 'dynamic-import' || (kind === 'import-statement' && format === 'esm');
        return { path: isImport ? pathToFileURL(found.path).href : found.path, external: true };
      });

      // A bundled file must still find the files beside it.
      build.onLoad({ filter: /\.[cm]?ts$/, namespace: 'file' }, async ({ path }) => {
        const source = await readFile(path, 'utf8');
        if (!/import\.meta|__dirname|__filename/.test(source)) return undefined;
        const options = { loader: 'ts', define: locationOf(path), sourcefile: path, sourcemap: 'inline' } as const;
        const { code } = await build.esbuild.transform(source, options);
        return { contents: code, loader: 'js' };
      });
    },
  };
}
