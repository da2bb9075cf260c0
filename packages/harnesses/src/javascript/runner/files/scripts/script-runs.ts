// A script goes through its runs with made-up results, and calls no benchmark. To be listed it goes to its end. To be
// measured it is held at one benchmark, where all is as that benchmark would have found it.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Benchmark } from '../../registry.js';

/** Thrown through the script, which is the only way to stop it within a run that is not asynchronous. */
export const HELD = new Error('perfbot holds the script here');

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
  warn(text: string): void;
}

/** The stand-ins are modules that the script imports, so there is one of these in a launch. */
export const script = {
  observer: undefined as Observer | undefined,
  isHeld: false,
  runsUnderWay: 0,
  mayOverrideDurations: false,
  /** By the library's object for each. */
  declared: new Map<object, Case>(),
};

export function stopIfHeld(): void {
  if (script.isHeld) throw HELD;
}

/** Calls code that is given made-up results. Its failure is no reason to leave the later benchmarks out. */
export function withMadeUpResults(listener: () => unknown): void {
  try {
    listener();
  } catch (thrown) {
    if (thrown === HELD) throw thrown;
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
    if (thrown !== HELD) throw thrown;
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
