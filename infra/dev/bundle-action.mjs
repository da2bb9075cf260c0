// The build step of apps/action. Nothing installs an Action's libraries, so it holds them all.
import { bundleApp } from './bundle-app.mjs';

/** Native parts of a library for SSH, which it does without. */
const OPTIONAL = /^cpu-features$|\.node$/;

await bundleApp((path) => !OPTIONAL.test(path), {
  // Its usual entry loads the rest in a way that no bundler can follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  // The library for SSH reads it as it loads.
  define: { __dirname: 'import.meta.dirname' },
});
