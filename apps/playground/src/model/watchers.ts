import { EventEmitter, once } from 'node:events';
import type { Observation } from '../types.js';

type Events = { change: []; observation: [Observation]; close: [] };

/** Those who want to know when something has happened: pages, `waitFor` and observers. */
export class Watchers {
  private readonly events = new EventEmitter().setMaxListeners(0);
  private scheduled = false;

  /** Returns a function that stops the listener. */
  on<Name extends keyof Events>(name: Name, listener: (...args: Events[Name]) => void): () => void {
    this.events.on(name, listener);
    return () => this.events.off(name, listener);
  }

  /** Listeners run a moment later, so that none sees an action half done. */
  changed(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    setImmediate(() => {
      this.scheduled = false;
      this.events.emit('change');
    });
  }

  report(observation: Observation): void {
    this.events.emit('observation', observation);
    this.changed();
  }

  async waitFor<T>(probe: () => T, timeoutMs: number): Promise<Exclude<T, undefined | null | false>> {
    const waiting = new AbortController();
    // Made here, so that its stack shows who was waiting.
    const timeout = new Error(`Waited ${timeoutMs} ms in vain for ${probe}`);
    const timer = timeoutMs < 2 ** 31 ? setTimeout(() => waiting.abort(timeout), timeoutMs) : undefined;
    const stopListening = this.on('close', () => waiting.abort(new Error('The playground was closed during a wait')));
    try {
      for (;;) {
        const value = probe();
        if (value) return value as Exclude<T, undefined | null | false>;
        await once(this.events, 'change', { signal: waiting.signal }).catch(() => waiting.signal.throwIfAborted());
      }
    } finally {
      clearTimeout(timer);
      stopListening();
    }
  }

  close(): void {
    this.events.emit('close');
  }
}
