// Loads one of the repository's files of benchmarks, with our stand-in for the harness that it was written for.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Benchmarks } from '../registry.js';
import { whileBusy } from '../while-busy.js';
import { createListing, type Remarks } from './listing.js';
import { moduleScopeOf } from './module-scope.js';
import { BRIDGE, type FileSettings } from './settings.js';

export async function loadFile(
  compiledFile: string,
  settings: FileSettings,
  benchmarks: Benchmarks,
  remarks: Remarks,
): Promise<void> {
  const root = process.cwd();
  const main = resolve(settings.path);
  const listing = createListing(compiledFile, settings.path, benchmarks, remarks);
  for (const text of settings.warnings) listing.warn(text);
  process.chdir(settings.folder);
  process.argv = [process.execPath, main];

  const start = async (api: object, extrasOf = (_isMain: boolean): object => ({})): Promise<void> => {
    const scopeOf = (path: string): object => {
      const isMain = resolve(root, path) === main;
      return moduleScopeOf(resolve(root, path), isMain, extrasOf(isMain));
    };
    const apiOf = (harness: string): object => {
      if (harness !== settings.dialect)
        throw new Error(`It imports both ${settings.dialect} and ${harness}. Keep to one`);
      return api;
    };
    Object.defineProperty(globalThis, BRIDGE, { value: { scopeOf, api: apiOf }, configurable: true });
    await import(pathToFileURL(compiledFile).href);
  };

  if (settings.dialect === 'vitest') {
    const { loadVitest } = await import('./vitest/stand-in.js');
    await loadVitest({ compiledFile, settings, root, listing, start });
  } else if (settings.dialect === 'mitata') {
    const { loadMitata } = await import('./mitata-runs.js');
    await loadMitata({ settings, listing, benchmarks, start });
  } else {
    await start({ bench: Reflect.get(globalThis, 'bench') });
    await whileBusy(() => benchmarks.size > 0);
  }
  if (benchmarks.size === 0) listing.warn('has no benchmarks to run.');
}
