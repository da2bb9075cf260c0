// TypeScript that a script reaches by a computed name is compiled when a launch first asks for it.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { basename, dirname, join, relative } from '../../system/paths.js';

const COMPILER = fileURLToPath(new URL('../../../builder/files/compile-module.js', import.meta.url));

/** Gives the path of the compiled module. */
export function compileLate(root: string, source: string, format: 'esm' | 'cjs'): string {
  const compiled = join(dirname(source), `.perfbot-${basename(source)}.${format === 'esm' ? 'mjs' : 'cjs'}`);
  if (existsSync(compiled)) return compiled;
  const path = relative(root, source);
  // Few launches get here, and the module is slow to load.
  const { spawnSync }: typeof import('node:child_process') = createRequire(import.meta.url)('node:child_process');
  const { status, stderr } = spawnSync(process.execPath, [COMPILER, path, format, compiled], { cwd: root });
  if (status !== 0) throw new Error(`${path} doesn't compile.\n${stderr}`);
  return compiled;
}
