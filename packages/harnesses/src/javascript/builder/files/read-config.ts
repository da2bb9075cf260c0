import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Esbuild, FOR_NODE, locationOf } from '../esbuild.js';
import { REQUIRE, stemOf } from './bundle.js';
import type { Summary } from './config-summary.js';

const TIME_LIMIT_MS = 30_000;

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

async function evaluate(esbuild: Esbuild, path: string, hasOwnHelpers: boolean): Promise<Summary | null> {
  const outfile = resolve(`${stemOf(path)}.mjs`);
  const helpers = beside('config-helpers.js');
  try {
    await esbuild.build({
      ...FOR_NODE,
      entryPoints: [`./${path}`],
      outfile,
      format: 'esm',
      packages: 'external',
      alias: hasOwnHelpers ? { 'vitest/config': helpers, vite: helpers } : {},
      banner: { js: REQUIRE },
      define: locationOf(resolve(path)),
    });
    const { output } = spawnSync(process.execPath, [beside('evaluate-config.js'), outfile], {
      cwd: dirname(path),
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
      timeout: TIME_LIMIT_MS,
      killSignal: 'SIGKILL',
    });
    return JSON.parse(String(output[3]));
  } catch {
    return null;
  } finally {
    rmSync(outfile, { force: true });
  }
}

/** Null for a configuration that can't be run outside vitest. */
export type ConfigReader = (path: string) => Promise<Summary | null>;

export function configReader(esbuild: Esbuild): ConfigReader {
  const summaries = new Map<string, Summary | null>();
  return async (path) => {
    if (!summaries.has(path))
      summaries.set(path, (await evaluate(esbuild, path, true)) ?? (await evaluate(esbuild, path, false)));
    return summaries.get(path) ?? null;
  };
}
