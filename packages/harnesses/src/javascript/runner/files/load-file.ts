// Loads one of the repository's files of benchmarks, with our stand-in for the harness that it was written for.
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import type { Benchmarks } from '../registry.js';
import { createListing, type Remarks } from './listing.js';
import { placeOf } from './place.js';
import { BRIDGE, type FileSettings } from './settings.js';

/** A file with no top-level await may go on from a callback. */
async function whileBusy(isDone: () => boolean): Promise<void> {
  while (!isDone() && process.getActiveResourcesInfo().some((kind) => !/^(Pipe|TTY)/.test(kind))) await sleep(5);
}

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
    const place = (path: string): object => {
      const isMain = resolve(root, path) === main;
      return placeOf(resolve(root, path), isMain, extrasOf(isMain));
    };
    const apiOf = (harness: string): object => {
      if (harness !== settings.dialect)
        throw new Error(`It imports both ${settings.dialect} and ${harness}. Keep to one`);
      return api;
    };
    Object.defineProperty(globalThis, BRIDGE, { value: { place, api: apiOf } });
    await import(pathToFileURL(compiledFile).href);
  };

  if (settings.dialect === 'vitest') {
    const { createVitest } = await import('./vitest.js');
    const { api, env, collect } = createVitest(listing);
    await start(api, (isMain) => ({ env, vitest: isMain ? api : undefined }));
    await collect();
  } else if (settings.dialect === 'mitata') {
    const { loadMitata } = await import('./mitata-runs.js');
    await loadMitata({ settings, listing, benchmarks, start, whileBusy });
  } else {
    await start({ bench: Reflect.get(globalThis, 'bench') });
    await whileBusy(() => benchmarks.size > 0);
  }
  if (benchmarks.size === 0) listing.warn('has no benchmarks to run.');
}
