// Loads one of the repository's files of benchmarks, with our stand-in for the harness that it was written for.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Benchmarks } from '../registry.js';
import { whileBusy } from '../while-busy.js';
import { exposeGc } from './expose-gc.js';
import { hideOwnFiles } from './hide-own-files.js';
import { createListing, type Listing, type Remarks } from './listing.js';
import { moduleScopeOf } from './module-scope.js';
import { script } from './scripts/script-runs.js';
import { BRIDGE, type FileSettings } from './settings.js';
import { watchConsole } from './watch-console.js';

type RunUpTo = (name: string) => Promise<void>;

hideOwnFiles();

/** Where a file runs only once a benchmark is selected, this gives the function that runs it as far as that one. */
export async function loadFile(
  compiledFile: string,
  settings: FileSettings,
  benchmarks: Benchmarks,
  remarks: Remarks,
): Promise<RunUpTo | undefined> {
  const listing = createListing(compiledFile, settings.path, benchmarks, remarks);
  // A file that catches its own exception, as with `main().catch(console.error)`, gives no other sign of it.
  const stopWatching = watchConsole((value, method) => {
    const isComplaint = method === 'error' && typeof value === 'string' && /error|fail/i.test(value);
    if ((value instanceof Error || isComplaint) && !script.isHeld) listing.fault(value);
  });
  const runUpTo = await load(compiledFile, settings, benchmarks, listing, remarks).finally(stopWatching);
  if (process.exitCode && remarks.faults.size === 0) listing.fault(`It sets the exit status ${process.exitCode}.`);
  return runUpTo;
}

async function load(
  compiledFile: string,
  settings: FileSettings,
  benchmarks: Benchmarks,
  listing: Listing,
  { faults }: Remarks,
): Promise<RunUpTo | undefined> {
  const root = process.cwd();
  const main = resolve(settings.path);
  for (const text of settings.warnings) listing.warn(text);
  process.chdir(settings.folder);
  process.argv = [process.execPath, main];
  if (settings.script || settings.dialect === 'mitata') exposeGc();

  const bridge = (api: object, extrasOf = (_isMain: boolean): object => ({})): void => {
    const scopeOf = (path: string): object => {
      const isMain = resolve(root, path) === main;
      return moduleScopeOf(resolve(root, path), isMain, extrasOf(isMain));
    };
    const apiOf = (harness: string): object => {
      if (harness !== settings.dialect && !settings.script)
        throw new Error(`It imports both ${settings.dialect} and ${harness}. Keep to one`);
      return api;
    };
    Object.defineProperty(globalThis, BRIDGE, { value: { scopeOf, api: apiOf }, configurable: true });
  };
  const start = async (...args: Parameters<typeof bridge>): Promise<void> => {
    bridge(...args);
    await import(pathToFileURL(compiledFile).href);
  };

  if (settings.script) {
    const { loadScript, mitataInScript } = await import('./scripts/load-script.js');
    const file = { root, main, compiledFile, settings: settings.script, listing, benchmarks };
    bridge(mitataInScript(listing));
    if (!settings.script.isListing) return (name) => loadScript(file, name);
    await loadScript(file, null);
  } else if (settings.dialect === 'vitest') {
    const { loadVitest } = await import('./vitest/stand-in.js');
    const runUpTo = await loadVitest({ settings, root, listing, start });
    if (runUpTo) return runUpTo;
  } else if (settings.dialect === 'mitata') {
    const { loadMitata } = await import('./mitata-runs.js');
    await loadMitata({ settings, listing, benchmarks, faults, start });
  } else {
    await start({ bench: Reflect.get(globalThis, 'bench') });
    await whileBusy(() => benchmarks.size > 0);
  }
  if (benchmarks.size === 0) listing.warn('has no benchmarks to run.');
  return undefined;
}
