import { caughtOwn, inLaterTurn, stopIfHeld } from '../script-runs.js';
import { Benchmark } from './benchmark.js';
import { Emitter, isOptions, type Options } from './events.js';

type Callback = (...args: unknown[]) => unknown;

/** A promise's `resolve`, which unlike a bound function has no name, or a function that calls one. */
const resolves = (listener: Callback): boolean =>
  /(?<![\w$.])resolve\(/.test(String(listener)) || (listener.name === '' && String(listener).includes('[native code]'));

const isInExecutor = (): boolean => /^\s+at new Promise /m.test(String(new Error().stack));

/** lodash's, as far as scripts use them: a property's name may stand for a function. */
const listFunction =
  (method: 'map' | 'forEach' | 'reduce' | 'indexOf') =>
  (list: ArrayLike<unknown>, given: unknown, ...rest: unknown[]): unknown => {
    const argument = method === 'map' && typeof given === 'string' ? (one: Options) => one[given] : given;
    const items = 'length' in list ? Array.from(list) : Object.values(list);
    return (items[method] as Callback).call(items, argument, ...rest);
  };
export const LIST_FUNCTIONS = {
  each: listFunction('forEach'),
  forEach: listFunction('forEach'),
  indexOf: listFunction('indexOf'),
  map: listFunction('map'),
  reduce: listFunction('reduce'),
};

/** All take the same time, so each is both the fastest and the slowest. */
export function filter(list: ArrayLike<Benchmark>, test: string | ((one: Benchmark) => unknown)): Benchmark[] {
  return Array.from(list).filter(typeof test === 'string' ? ({ hz }) => hz > 0 : test);
}

export class Suite extends Emitter {
  static options: Options = {};

  [index: number]: Benchmark;
  declare length: number;
  declare name?: string;
  declare running: boolean;
  declare aborted: boolean;
  declare push: (...benchmarks: Benchmark[]) => number;

  constructor(...args: unknown[]) {
    super();
    this.initialise(...args);
  }

  initialise(name?: unknown, options?: unknown): void {
    if (!isOptions(name)) this.name = name as string;
    this.setOptions({ ...Suite.options, ...(isOptions(name) ? name : (options as Options)) });
  }

  add(...args: unknown[]): this {
    const one = new Benchmark(...args);
    one.declareIn(this);
    if (this.allows('add', one)) this.push(one);
    return this;
  }

  filter(test: Parameters<typeof filter>[1]): Suite {
    const chosen = new Suite({ ...this.options, name: this.name });
    chosen.push(...filter(this, test));
    return chosen;
  }

  clone(options?: Options): Suite {
    const copy = new Suite({ ...this.options, name: this.name, ...options });
    copy.push(...Array.from(this, (one) => one.clone()));
    return copy;
  }

  run(options?: Options): this {
    stopIfHeld();
    const waiting = Array.from(this);
    if (waiting.length === 0) return this;
    Object.assign(this, { running: true, aborted: false }).allows('start', waiting[0]);
    const goOn = (isLater: boolean): void => {
      for (let one = waiting[0]; one && !this.aborted; one = waiting[0]) {
        if (!isLater && one.isAsync(options)) return void inLaterTurn(() => goOn(true));
        waiting.shift();
        one.runIn(this);
        this.allows('cycle', one);
      }
      this.running = false;
      this.allows('complete', this[this.length - 1]);
    };
    try {
      goOn(false);
    } catch (thrown) {
      // A promise that waits for the run holds the script by itself. If it were rejected, the script might clean up.
      if (!(this.listeners('complete').some(resolves) && isInExecutor() && caughtOwn(thrown))) throw thrown;
    }
    return this;
  }

  abort(): this {
    this.aborted = this.running;
    return this;
  }

  reset(): this {
    return this;
  }
}

Object.assign(Suite.prototype, { length: 0, running: false, aborted: false });
for (const name of ['join', 'pop', 'push', 'reverse', 'shift', 'sort', 'splice', 'slice', 'unshift'] as const)
  Reflect.set(Suite.prototype, name, Array.prototype[name]);
for (const [name, call] of Object.entries(LIST_FUNCTIONS)) {
  Reflect.set(Suite.prototype, name, function (this: Suite, given: unknown, ...rest: unknown[]) {
    return call(this, given, ...rest);
  });
}
