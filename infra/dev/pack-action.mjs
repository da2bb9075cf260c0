// `node infra/dev/pack-action.mjs DIR`: copies all that the built Action needs into a new folder, which a release commits.
import { cpSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './shell.mjs';

const OWN = ['action.yml', 'LICENSE', 'docs', 'apps/action/package.json', 'apps/action/bin', 'apps/action/dist'];
/** They hold files that are not imported: runners, builders, timers, the relay and the flame graphs' page. */
const PACKAGES = ['build', 'harnesses', 'profile', 'sandbox', 'timing']
  .flatMap((name) => ['package.json', 'dist', 'assets'].map((part) => `packages/${name}/${part}`))
  .filter((path) => !path.endsWith('/assets') || existsSync(join(ROOT, path)));
/** JavaScript's builder takes these along. `@esbuild` has a program for each system that it was installed for. */
const LIBRARIES = ['esbuild', '@esbuild', 'esbuild-wasm', 'picomatch', 'yaml'].map((name) => `node_modules/${name}`);

const [dir] = process.argv.slice(2);
if (!dir) throw new Error('Usage: node infra/dev/pack-action.mjs DIR');
mkdirSync(dir, { recursive: true });
if (readdirSync(dir).length > 0) throw new Error(`${dir} is not empty.`);
for (const path of [...OWN, ...PACKAGES, ...LIBRARIES]) cpSync(join(ROOT, path), join(dir, path), { recursive: true });
