// What benchmark.js's benchmarks and suites have in common: options, and events.
import { withMadeUpResults } from '../script-runs.js';

export type Options = Record<string, unknown>;
type Listener = (...args: unknown[]) => unknown;

export const isOptions = (value: unknown): value is Options => typeof value === 'object' && value !== null;

const EVENTS_WITH_RESULTS = ['cycle', 'complete'];

export class Event {
  type = '';
  aborted = false;
  cancelled = false;
  timeStamp = Date.now();
  target?: object;
  currentTarget?: object;
  result?: unknown;

  constructor(type: string | object) {
    Object.assign(this, typeof type === 'string' ? { type } : type);
  }
}

/** It has no fields, since a constructor that is called as a function sets none. */
export class Emitter {
  declare events?: Record<string, Listener[]>;
  declare options: Options;

  setOptions(options: Options): void {
    this.options = options;
    for (const [key, value] of Object.entries(options)) {
      if (value === undefined || value === null) continue;
      if (/^on[A-Z]/.test(key)) this.on(key.replace(/\bon/g, '').toLowerCase(), value as Listener);
      else if (!Object.hasOwn(this, key)) Reflect.set(this, key, value);
    }
  }

  listeners(type: string): Listener[] {
    this.events ??= {};
    this.events[type] ??= [];
    return this.events[type];
  }

  on(types: string, listener: Listener): this {
    for (const type of types.split(' ')) this.listeners(type).push(listener);
    return this;
  }

  off(types?: string, listener?: Listener): this {
    for (const type of types?.split(' ') ?? Object.keys(this.events ?? {})) {
      const all = this.listeners(type);
      all.splice(0, all.length, ...all.filter((one) => listener && one !== listener));
    }
    return this;
  }

  emit(type: string | object, ...rest: unknown[]): unknown {
    const event = type instanceof Event ? type : new Event(type);
    event.currentTarget ??= this;
    event.target ??= this;
    for (const listener of [...this.listeners(event.type)]) {
      const call = (): void => {
        event.result = listener.call(this, event, ...rest);
      };
      if (EVENTS_WITH_RESULTS.includes(event.type)) withMadeUpResults(call);
      else call();
      event.cancelled ||= event.result === false;
      if (event.aborted) break;
    }
    return event.result;
  }

  /** Whether no listener has cancelled it. */
  allows(type: string, target: object = this): boolean {
    const event = new Event({ type, target });
    this.emit(event);
    return !event.cancelled;
  }
}
