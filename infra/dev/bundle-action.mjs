// The build step of apps/action. Nothing installs an Action's libraries, so it holds them all.
import { bundleApp } from './bundle-app.mjs';

/** Native parts of a library for SSH, which it does without. */
const OPTIONAL = /^cpu-features$|\.node$/;

// Its usual entry loads the rest in a way that no bundler can follow.
await bundleApp((path) => !OPTIONAL.test(path), { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' });
