// A script goes through its runs with made-up results, and calls no benchmark. To be listed it goes to its end. To be
// measured it is held at one benchmark, where all is as that benchmark would have found it.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Benchmark } from '../../registry.js';

/** Thrown through the script, which is the only way to stop it within a run that is not asynchronous. */
export const HELD = new Error('perfbot holds the script here');

/** Thrown where the script goes on all the same, or exits. */
export const STOPPED = new Error('perfbot has stopped the script');

/** What each benchmark is said to take. */
export const MADE_UP = { seconds: 0.001, samples: 10 };

export interface Case {
  titles: unknown[];
  prepare(): Promise<Benchmark>;
}

/** What the stand-ins tell of the script. */
export interface Observer {
  /** Throws `HELD` where the script must go no further. `own` is the library's object for the benchmark. */
  onRun(one: Case, own: object): void;
  onError(thrown: unknown): void;
  /** For one that the script is told of, and may get over. */
  onFault(thrown: unknown): void;
  warn(text: string): void;
}

/** The stand-ins are modules that the script imports, so there is one of these in a launch. */
export const script = {
  observer: undefined as Observer | undefined,
  isHeld: false,
  /** `HELD` has been thrown, and has yet to come out of the script. */
  isUnwinding: false,
  runsUnderWay: 0,
  mayOverrideDurations: false,
  /** By the library's object for each. */
  declared: new Map<object, Case>(),
};

export function stopIfHeld(): void {
  if (script.isHeld) throw STOPPED;
}

export const isHeldError = (value: unknown): boolean =>
  typeof value === 'string'
    ? value.includes(HELD.message)
    : value instanceof Error && (isHeldError(value.message) || value.cause === HELD);

/** For what has come out of the script: whether it is one of those two. */
export function caughtOwn(thrown: unknown): boolean {
  if (!isHeldError(thrown)) return thrown === STOPPED;
  script.isUnwinding = false;
  return true;
}

/** Calls code that is given made-up results. Its failure is no reason to leave the later benchmarks out. */
export function withMadeUpResults(listener: () => unknown): void {
  try {
    listener();
  } catch (thrown) {
    if (thrown === HELD || thrown === STOPPED) throw thrown;
    script.observer?.onError(thrown);
  }
}

/** An asynchronous run. One that is held never settles, so no `catch` or `finally` of the script's cleans up. */
export async function inLaterTurn<Value>(run: () => Value): Promise<Value> {
  script.runsUnderWay++;
  await nextTurn();
  try {
    stopIfHeld();
    return run();
  } catch (thrown) {
    if (!caughtOwn(thrown)) throw thrown;
    return new Promise(() => {});
  } finally {
    script.runsUnderWay--;
  }
}

/** Without the colours and padding that are meant for the script's own table. */
export function plainTitle(title: unknown): string {
  const text = stripVTControlCharacters(String(title ?? '')).replace(/[\s\p{Cc}]+/gu, ' ');
  return text.trim().replace(/ ?(?<![._])(\.{4,}|_{4,})$/, '');
}
