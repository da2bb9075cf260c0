// A mitata file is held at its call of `run`, because what follows often closes what the benchmarks need.
// To learn of later calls, the compiler dry-runs the file once, with calls that return at once.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Benchmarks } from '../registry.js';
import { whileBusy } from '../while-busy.js';
import type { Listing } from './listing.js';
import { createMitata, type RunOptions } from './mitata.js';
import type { DryRun, FileSettings } from './settings.js';

/** How long a dry run waits for another `run` in a file that has loaded but keeps something open. */
const QUIET_MS = 1000;

interface MitataFile {
  settings: FileSettings;
  listing: Listing;
  benchmarks: Benchmarks;
  faults: Set<string>;
  start(api: object): Promise<void>;
}

export const noResults = (): object => ({ benchmarks: [], layout: [], context: { cpu: {} } });

async function dryRun({ listing, benchmarks, faults, start }: MitataFile, output: string): Promise<void> {
  let hasFailed = false;
  let lastRun = Infinity;
  process.on('uncaughtExceptionMonitor', listing.fault);
  process.on('exit', (status) => {
    if (status !== 0 && faults.size === 0) listing.fault(`It exits with the status ${status}.`);
    const found: DryRun = { names: [...benchmarks.keys()], faults: [...faults] };
    writeFileSync(output, JSON.stringify(found));
  });
  const { api, flush } = createMitata(listing, async (options) => {
    await nextTurn();
    flush(options);
    lastRun = Date.now();
    return noResults();
  });
  await start(api).catch((thrown: unknown) => {
    listing.fault(thrown);
    hasFailed = true;
  });
  await sleep(1);
  await whileBusy(() => hasFailed || Date.now() > lastRun + QUIET_MS);
  process.exit();
}

export async function loadMitata(file: MitataFile): Promise<void> {
  const { settings, listing, benchmarks, start } = file;
  if (settings.dryRunTo) return dryRun(file, settings.dryRunTo);
  let resume: ((results: object) => void) | undefined;
  let onRun = (): void => {};
  const nextRun = (): Promise<void> =>
    new Promise((resolve) => {
      onRun = resolve;
    });

  const { api, flush, hasTrials } = createMitata(listing, async (options?: RunOptions) => {
    // What is declared right after a call that is not awaited is part of it.
    await nextTurn();
    flush(options);
    return new Promise((resolve) => {
      resume = resolve;
      onRun();
    });
  });
  const firstRun = nextRun();
  const ended = start(api).then(async () => {
    await whileBusy(() => resume !== undefined || (settings.runs === 'never' && hasTrials()));
    if (!resume) flush();
  });
  await Promise.race([firstRun, ended]);
  if (!settings.dryRunFile) return;

  const { names, faults }: DryRun = existsSync(settings.dryRunFile)
    ? JSON.parse(readFileSync(settings.dryRunFile, 'utf8'))
    : { names: [], faults: ["It doesn't come to its end."] };
  const afterRun = faults.filter((fault) => !file.faults.has(fault));
  for (const fault of afterRun) listing.fault(fault);
  if (afterRun.length > 0)
    listing.warn("fails once run returns without mitata's results. Any benchmarks after that are left out.");
  const later = names.filter((name) => !benchmarks.has(name));
  for (const name of later) {
    benchmarks.set(name, async () => {
      for (const placeholder of later) benchmarks.delete(placeholder);
      while (!benchmarks.has(name) && benchmarks.size < names.length) {
        const reached = nextRun();
        resume?.(noResults());
        await Promise.race([reached, ended.then(() => reached)]);
      }
      const entry = benchmarks.get(name);
      return typeof entry === 'function' ? entry() : entry;
    });
  }
}
