// The build step of apps/cli. Loading some 700 modules one by one would take most of a short command's time.
import { bundleApp, bundleWhole } from './bundle-app.mjs';

/** The libraries of many files that every run needs. Others are loaded from their own packages. */
const BUNDLED = /^(@perfbot\/[\w-]+|zod|yaml|semver|diff|smol-toml|commander|picomatch)(\/|$)/;

await bundleApp((path) => BUNDLED.test(path));
await bundleWhole({ entryPoints: ['src/machine-worker.ts'], splitting: false });
