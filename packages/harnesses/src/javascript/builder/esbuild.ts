import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { BuildFailure, BuildOptions } from 'esbuild';
import { dirname, join, nativePath, resolve } from '../runner/system/paths.js';
import { ESBUILD_PROGRAM } from './system/programs.js';

export type Esbuild = typeof import('esbuild');

/** An import would first scan the library for its exports, which takes longer than most builds. */
const load: (name: string) => Esbuild = createRequire(import.meta.url);

export const FOR_NODE = {
  bundle: true,
  platform: 'node',
  target: `node${process.versions.node}`,
  // Resolve as Node does, and not as a bundler would.
  conditions: 'require_module' in process.features && process.features.require_module ? ['module-sync'] : [],
  mainFields: ['main'],
  ignoreAnnotations: true,
  logLevel: 'silent',
} satisfies BuildOptions;

/** For `define`: what a module at this absolute path is told of where it is, once it lies in a bundle. */
export function locationOf(path: string): Record<string, string> {
  const [url, file, folder] = [
    JSON.stringify(pathToFileURL(path).href),
    JSON.stringify(path),
    JSON.stringify(nativePath(dirname(path))),
  ];
  const meta = { 'import.meta.url': url, 'import.meta.filename': file, 'import.meta.dirname': folder };
  return { ...meta, __filename: file, __dirname: folder };
}

/**
 * The worker's native esbuild starts ten times as fast. It is named outright, since it also runs in an emulated image,
 * where the library would look for another. Where the sandbox has another system, only the WebAssembly build runs.
 */
export async function loadEsbuild(): Promise<Esbuild> {
  try {
    const binaries = fileURLToPath(new URL('../node_modules/@esbuild/', import.meta.url));
    if (existsSync(binaries))
      process.env.ESBUILD_BINARY_PATH = `${binaries}${readdirSync(binaries)[0]}/${ESBUILD_PROGRAM}`;
    const native = load('esbuild');
    await native.transform('');
    return native;
  } catch {
    return load('esbuild-wasm');
  } finally {
    // A repository's own copy of the library would take it too.
    delete process.env.ESBUILD_BINARY_PATH;
  }
}

/** The usual answer of `build.resolve`, which takes milliseconds for each import. Null where only that can tell. */
export function plainFileOf(specifier: string, folder: string): string | null {
  if (!/^\.\.?\/.*[^/.]$/.test(specifier)) return null;
  const candidates = ['', '.tsx', '.ts', '.jsx', '.js'].map((ending) => join(folder, specifier + ending));
  const file = candidates.find((path) => existsSync(path) && statSync(path).isFile());
  return file ? resolve(realpathSync.native(file)) : null;
}

const MAX_ERRORS = 10;

/** The mistakes in the code that made a build fail. Throws any other error again. */
export async function describeFailure({ formatMessages }: Esbuild, error: unknown): Promise<string> {
  const { errors } = error as Partial<BuildFailure>;
  if (!errors) throw error;
  // The notes advise on esbuild's options, which a user can't set.
  const plain = errors.slice(0, MAX_ERRORS).map(({ text, location }) => ({ text, location }));
  return (await formatMessages(plain, { kind: 'error' })).join('').trim();
}
