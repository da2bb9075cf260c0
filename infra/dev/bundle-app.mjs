import { readFile, rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { wayTo } from './shell.mjs';
import { builtFileOf } from './workspace.mjs';

/** Bundles `src/main.ts` of the app in the working folder into its `dist`, with the packages that `isBundled` takes. */
export async function bundleApp(isBundled, options = {}) {
  const plugin = {
    name: 'perfbot',
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^@perfbot\// }, ({ path }) => ({
        path: builtFileOf(...path.match(/\/([\w-]+)(.*)/).slice(1)),
      }));
      onResolve({ filter: /^[^./]|\.node$/ }, ({ path, kind }) =>
        isBundled(path) || kind === 'entry-point' ? null : { path, external: true },
      );
      // They are half of zod, and only English is used.
      onLoad({ filter: /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
        contents: "export { default as en } from './en.js';",
      }));
      // A module of ours finds its files from where it would have been.
      onLoad({ filter: /[\\/](apps|packages)[\\/][\w-]+[\\/]dist[\\/].*\.js$/ }, async ({ path }) => {
        const url = `new URL(${JSON.stringify(wayTo(resolve('dist'), path))}, import.meta.url).href`;
        // A library that it loads late has to be seen by the bundler too.
        const source = (await readFile(path, 'utf8')).replace(/createRequire\(import\.meta\.url\)(?=\()/g, 'require');
        return { contents: source.replaceAll('import.meta.url', url) };
      });
    },
  };

  // A further entry point joins what is there.
  if (!options.entryPoints) await rm('dist', { recursive: true, force: true });
  await build({
    entryPoints: ['src/main.ts'],
    outdir: 'dist',
    bundle: true,
    splitting: true,
    minifyWhitespace: true,
    lineLimit: 200,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    // The workspace's packages are taken as they were built.
    tsconfigRaw: {},
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module';\nconst require = requireFrom(import.meta.url);",
    },
    plugins: [plugin],
    logLevel: 'warning',
    ...options,
  });
}

/** Native parts of a library for SSH, which it does without. */
const OPTIONAL = /^cpu-features$|\.node$/;

/** For a program whose libraries nothing installs, so that it holds them all. */
export function bundleWhole(options = {}) {
  return bundleApp((path) => !OPTIONAL.test(path), {
    // Its usual entry loads the rest in a way that no bundler can follow.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    // The library for SSH reads it as it loads.
    define: { __dirname: 'import.meta.dirname' },
    ...options,
  });
}
