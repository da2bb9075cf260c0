// Runs a script for benchmark.js or tinybench as Node would, with our stand-ins for those.

import Module from 'node:module';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Benchmarks } from '../../registry.js';
import { relativeTo } from '../../system/paths.js';
import type { Listing } from '../listing.js';
import { createMitata } from '../mitata.js';
import { noResults } from '../mitata-runs.js';
import type { ScriptSettings } from '../settings.js';
import { watchConsole } from '../watch-console.js';
import { inlineWorkers } from './inline-workers.js';
import { guardOutput } from './output-guard.js';
import {
  type Case,
  caughtOwn,
  HELD,
  inLaterTurn,
  isHeldError,
  plainTitle,
  STOPPED,
  script,
  stopIfHeld,
} from './script-runs.js';
import { provideStandIns } from './stand-ins.js';
import { watchVariables } from './watch-variables.js';

/** How long a script that keeps something open may go without a run: with only sockets open, and with anything. */
const QUIET_MS = { idle: 1500, busy: 15_000 };
const IDLE_RESOURCE = /^(Pipe|TTY|TCP|UDP|MessagePort)/;
/** A script that runs one benchmark more often than this is taken to go on for ever. */
const MAX_RUNS = 100;
const WENT_ON = 'Wait for each run before going on, and have a catch around it log or throw what it gets.';

interface ScriptFile {
  root: string;
  main: string;
  /** Made by the compiler, and so younger than all of the repository's files. */
  compiledFile: string;
  settings: ScriptSettings;
  listing: Listing;
  benchmarks: Benchmarks;
}

/** The runner's own listeners take any exception, and an idle process, for a failure. */
function takeOver(event: 'uncaughtException' | 'beforeExit', listener: (value: unknown) => void): () => void {
  const emitter: NodeJS.EventEmitter = process;
  const earlier = emitter.listeners(event) as (typeof listener)[];
  emitter.removeAllListeners(event).on(event, listener);
  return () => {
    emitter.removeAllListeners(event);
    for (const one of earlier) emitter.on(event, one);
  };
}

/** A script's own wrapper may offer mitata beside the other two. */
export function mitataInScript(listing: Listing): object {
  function add(titles: string[], prepare: Case['prepare']): string {
    script.observer?.onRun({ titles, prepare }, prepare);
    return '';
  }
  const { api, flush } = createMitata({ ...listing, add }, async (options) => {
    await inLaterTurn(() => flush(options));
    return noResults();
  });
  return api;
}

/** Runs the script until it comes to the benchmark that is `wanted`, or else to its end. */
export async function loadScript(file: ScriptFile, wanted: string | null): Promise<void> {
  const { root, main, compiledFile, settings, listing, benchmarks } = file;
  const guard = guardOutput(root, compiledFile);
  const namesOfRuns = new Map<object, string[]>();
  const errors: unknown[] = [];
  let lastRun = Date.now();
  let onHeld = (): void => {};
  let findChanged: (() => string | undefined) | undefined;

  const add = ({ titles, prepare }: Case): string => listing.add([...new Set(titles.map(plainTitle))], prepare);
  function hold(): void {
    script.isHeld = true;
    onHeld();
  }
  function onError(thrown: unknown): void {
    if (caughtOwn(thrown) || script.isHeld || workers.endEarly(1, thrown)) return;
    errors.push(thrown);
    listing.fault(thrown);
    if (namesOfRuns.size === 0) hold();
  }
  function onRun(one: Case, own: object): void {
    stopIfHeld();
    const names = [...(namesOfRuns.get(own) ?? []), add(one)];
    namesOfRuns.set(own, names);
    lastRun = Date.now();
    if (names.length > MAX_RUNS)
      for (const repeat of [...namesOfRuns.values()].flatMap((all) => all.slice(1))) benchmarks.delete(repeat);
    if (names.at(-1) === wanted || names.length > MAX_RUNS) hold();
    guard.raise();
    if (names.at(-1) === wanted) {
      if (script.runsUnderWay === 0) findChanged = watchVariables(Reflect.get(own, 'fn'));
      script.isUnwinding = true;
      throw HELD;
    }
    stopIfHeld();
  }
  function endIfQuiet(): void {
    const isListing = wanted === null && namesOfRuns.size > 0;
    if (!isListing && (namesOfRuns.size > 0 || script.declared.size === 0)) return;
    const isIdle = process.getActiveResourcesInfo().every((kind) => IDLE_RESOURCE.test(kind));
    if (Date.now() - lastRun < (isIdle && isListing ? QUIET_MS.idle : QUIET_MS.busy)) return;
    if (!isIdle) {
      listing.warn("doesn't end. Any benchmarks that it would have run later are left out.");
      listing.fault("It doesn't come to its end.");
    }
    hold();
  }
  /** The script's own listeners may yet start a run. */
  async function endIfDone(): Promise<void> {
    const before = benchmarks.size;
    await nextTurn();
    if (benchmarks.size === before && script.runsUnderWay === 0) hold();
    else await nextTurn();
  }

  script.observer = { onRun, onError, onFault: listing.fault, warn: listing.warn };
  script.mayOverrideDurations = settings.mayOverrideDurations;
  provideStandIns(root, settings);
  const { exit } = process;
  const workers = inlineWorkers(() => namesOfRuns.size);
  process.exit = (status) => {
    if (status && script.isUnwinding) throw HELD;
    if (workers.endEarly(Number(status ?? 0))) throw STOPPED;
    if (namesOfRuns.size === 0) return exit(status);
    if (status) onError(`exit status ${status}`);
    if (!workers.isInside()) hold();
    throw STOPPED;
  };
  // Most scripts that catch it log it first, which is the chance to throw it on.
  const stopWatching = watchConsole((value) => {
    if (script.isUnwinding && isHeldError(value)) throw HELD;
  });
  const handBack = [takeOver('uncaughtException', onError), takeOver('beforeExit', endIfDone), stopWatching];
  const watch = setInterval(endIfQuiet, 100).unref();

  await new Promise<void>((resolve) => {
    onHeld = resolve;
    try {
      Module.runMain(settings.isNative ? main : compiledFile);
    } catch (thrown) {
      onError(thrown);
    }
  });
  // What was thrown to hold the script has to get through its promises first.
  await nextTurn();
  clearInterval(watch);
  for (const one of handBack) one();
  process.exit = exit;
  if (wanted !== null) guard.lower();
  process.prependListener('exit', guard.raise);

  const changed = findChanged?.();
  if (changed) throw new Error(`The script goes on past this benchmark, and changes ${changed}. ${WENT_ON}`);
  if (script.isUnwinding)
    throw new Error(`The script catches the exception that holds it at this benchmark. ${WENT_ON}`);

  const [error] = errors;
  const isMissed = wanted === null ? namesOfRuns.size === 0 : !benchmarks.has(wanted);
  if (isMissed && errors.length > 0) throw error;
  // Some files only export their suite, for another to run.
  if (namesOfRuns.size === 0) for (const one of script.declared.values()) add(one);
  if (errors.length > 0 && wanted === null) {
    const cause = relativeTo(root, plainTitle(error)).slice(0, 200);
    listing.warn(`fails after a run, which gives it no real results (${cause}). Later benchmarks may be left out.`);
  }
}
