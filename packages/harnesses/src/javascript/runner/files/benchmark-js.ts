// Stands in for benchmark.js 2.
import { prepareBody } from './benchmark-js-bodies.js';
import { Emitter, Event, type Options } from './benchmark-js-events.js';
import { inLaterTurn, MADE_UP, script, stopIfHeld } from './script-runs.js';

type Callback = (...args: unknown[]) => unknown;

const isOptions = (value: unknown): value is Options => typeof value === 'object' && value !== null;
const formatNumber = (number: unknown): string => String(number).replace(/(?<!\.\d*)\B(?=(\d{3})+\b)/g, ',');

/** lodash's, as far as scripts use them: a property's name may stand for a function. */
const listFunction =
  (method: 'map' | 'forEach' | 'reduce' | 'indexOf') =>
  (list: ArrayLike<unknown>, given: unknown, ...rest: unknown[]): unknown => {
    const argument = method === 'map' && typeof given === 'string' ? (one: Options) => one[given] : given;
    const items = 'length' in list ? Array.from(list) : Object.values(list);
    return (items[method] as Callback).call(items, argument, ...rest);
  };
const LIST_FUNCTIONS = {
  each: listFunction('forEach'),
  forEach: listFunction('forEach'),
  indexOf: listFunction('indexOf'),
  map: listFunction('map'),
  reduce: listFunction('reduce'),
};

/** All take the same time, so each is both the fastest and the slowest. */
function filter(list: ArrayLike<Single>, test: string | ((one: Single) => unknown)): Single[] {
  return Array.from(list).filter(typeof test === 'string' ? ({ hz }) => hz > 0 : test);
}

function resultsOf(seconds: number, samples: number): object {
  const stats = {
    moe: 0,
    rme: 0,
    sem: 0,
    deviation: 0,
    variance: 0,
    mean: seconds,
    sample: Array(samples).fill(seconds),
  };
  const times = { cycle: seconds, elapsed: seconds * samples, period: seconds, timeStamp: Date.now() };
  return { hz: seconds && 1 / seconds, count: samples, cycles: samples, stats, times, aborted: false, running: false };
}

let lastId = 0;

class Single extends Emitter {
  declare name?: string;
  declare id: number;
  declare fn: unknown;
  declare hz: number;
  declare running: boolean;
  declare async?: boolean;
  declare defer?: boolean;

  constructor(...args: unknown[]) {
    super();
    this.initialise(...args);
  }

  initialise(...args: unknown[]): void {
    const [name, fn, options] = isOptions(args[0]) || typeof args[0] === 'function' ? [undefined, ...args] : args;
    if (name !== undefined) this.name = String(name);
    this.setOptions({ ...Benchmark.options, ...(isOptions(fn) ? fn : (options as Options)) });
    this.id ||= ++lastId;
    this.fn ??= fn;
    this.reset().declareIn(undefined);
  }

  declareIn(suite: Group | undefined): void {
    const title = this.name ?? (typeof this.fn === 'function' && this.fn.name !== 'fn' ? this.fn.name : '');
    script.declared.set(this, { titles: [suite?.name, title || 'anonymous'], prepare: () => prepareBody(this) });
  }

  isAsync(options?: Options): boolean {
    return Boolean((options?.async ?? this.async) || this.defer);
  }

  runIn(suite: Group | undefined): void {
    this.running = true;
    if (!this.allows('start')) return;
    this.declareIn(suite);
    const own = script.declared.get(this);
    if (own) script.observer?.onRun(own, this);
    Object.assign(this, resultsOf(MADE_UP.seconds, MADE_UP.samples));
    this.emit('cycle');
    this.emit('complete');
  }

  run(options?: Options): this {
    stopIfHeld();
    if (this.isAsync(options)) void inLaterTurn(() => this.runIn(undefined));
    else this.runIn(undefined);
    return this;
  }

  reset(): this {
    return Object.assign(this, resultsOf(0, 0));
  }

  abort(): this {
    return this;
  }

  clone(options?: Options): Single {
    return new Single({ ...this.options, name: this.name, fn: this.fn, ...options });
  }

  compare(): number {
    return 0;
  }

  override toString(): string {
    return `${this.name ?? `<Test #${this.id}>`} x ${formatNumber(this.hz)} ops/sec ±0.00% (${MADE_UP.samples} runs sampled)`;
  }
}

class Group extends Emitter {
  [index: number]: Single;
  declare length: number;
  declare name?: string;
  declare running: boolean;
  declare aborted: boolean;
  declare push: (...benchmarks: Single[]) => number;

  constructor(...args: unknown[]) {
    super();
    this.initialise(...args);
  }

  initialise(name?: unknown, options?: unknown): void {
    if (!isOptions(name)) this.name = name as string;
    this.setOptions({ ...Suite.options, ...(isOptions(name) ? name : (options as Options)) });
  }

  add(...args: unknown[]): this {
    const one = new Single(...args);
    one.declareIn(this);
    if (this.allows('add', one)) this.push(one);
    return this;
  }

  filter(test: Parameters<typeof filter>[1]): Group {
    const chosen = new Group({ ...this.options, name: this.name });
    chosen.push(...filter(this, test));
    return chosen;
  }

  clone(options?: Options): Group {
    const copy = new Group({ ...this.options, name: this.name, ...options });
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
    goOn(false);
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

Object.assign(Group.prototype, { length: 0, running: false, aborted: false });
for (const name of ['join', 'pop', 'push', 'reverse', 'shift', 'sort', 'splice', 'slice', 'unshift'] as const)
  Reflect.set(Group.prototype, name, Array.prototype[name]);
for (const [name, call] of Object.entries(LIST_FUNCTIONS)) {
  Reflect.set(Group.prototype, name, function (this: Group, given: unknown, ...rest: unknown[]) {
    return call(this, given, ...rest);
  });
}

/** The library's constructors need no `new`, and an old-style subclass calls them on itself. */
function callable<Class extends typeof Single | typeof Group>(Made: Class): Class {
  return new Proxy(Made, {
    apply: (_, self, args) => (self instanceof Made ? (self as Single).initialise(...args) : new Made(...args)),
  });
}

function invoke(list: ArrayLike<Single>, how: string | Options, ...rest: unknown[]): Group {
  const { name, args = rest, ...listeners } = typeof how === 'string' ? { name: how } : how;
  const suite = new Group(listeners);
  suite.push(...Array.from(list));
  return name === 'run' ? suite.run([args].flat()[0] as Options) : suite;
}

export const Suite = Object.assign(callable(Group), { options: {} as Options });
export const options: Options = { async: false, defer: false, initCount: 1, maxTime: 5, minSamples: 5, minTime: 0 };
export const platform = { description: `Node.js ${process.versions.node}`, name: 'Node.js', toString: () => 'Node.js' };
export const Benchmark = Object.assign(callable(Single), LIST_FUNCTIONS, {
  Suite,
  Event,
  options,
  platform,
  filter,
  formatNumber,
  invoke,
  join: (list: object, separator = ','): string => Object.values(list).join(separator),
  runInContext: (): unknown => Benchmark,
  support: { browser: false, decompilation: true, timeout: true },
  version: '2.1.4',
});
Object.assign(Benchmark, { Benchmark });

export { Event, filter, formatNumber, invoke };
export default Benchmark;
