import type { Observation } from '../contract.js';

/** Those who want to know when something has happened: pages, `waitFor` and observers. */
export class Watchers {
  private readonly listeners = new Set<() => void>();
  private readonly observers = new Set<(observation: Observation) => void>();
  private readonly waits = new Set<(error: Error) => void>();
  private scheduled = false;

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  observe(observer: (observation: Observation) => void): () => void {
    this.observers.add(observer);
    return () => this.observers.delete(observer);
  }

  /** Listeners run a moment later, so that none sees an action half done. */
  changed(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    setImmediate(() => {
      this.scheduled = false;
      for (const listener of [...this.listeners]) listener();
    });
  }

  report(observation: Observation): void {
    for (const observer of this.observers) observer(observation);
    this.changed();
  }

  async waitFor<T>(probe: () => T, timeoutMs: number): Promise<Exclude<T, undefined | null | false>> {
    const { promise, resolve, reject } = deferred<Exclude<T, undefined | null | false>>();
    const check = (): void => {
      try {
        const value = probe();
        if (value) resolve(value as Exclude<T, undefined | null | false>);
      } catch (error) {
        reject(error);
      }
    };
    // Made here, so that its stack shows who was waiting.
    const timeout = new Error(`Waited ${timeoutMs} ms in vain for ${probe}`);
    const timer = timeoutMs < 2 ** 31 ? setTimeout(reject, timeoutMs, timeout) : undefined;
    const stopListening = this.onChange(check);
    this.waits.add(reject);
    check();
    try {
      return await promise;
    } finally {
      clearTimeout(timer);
      stopListening();
      this.waits.delete(reject);
    }
  }

  close(): void {
    for (const reject of this.waits) reject(new Error('The playground was closed during a wait'));
  }
}

function deferred<T>(): { promise: Promise<T>; resolve: (value: T) => void; reject: (error: unknown) => void } {
  let resolve: (value: T) => void = () => {};
  let reject: (error: unknown) => void = () => {};
  const promise = new Promise<T>((onValue, onError) => {
    resolve = onValue;
    reject = onError;
  });
  return { promise, resolve, reject };
}
