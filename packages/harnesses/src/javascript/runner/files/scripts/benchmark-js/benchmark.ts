import { inLaterTurn, MADE_UP, script, stopIfHeld } from '../script-runs.js';
import { prepareBody } from './bodies.js';
import { Emitter, isOptions, type Options } from './events.js';

export const formatNumber = (number: unknown): string => String(number).replace(/(?<!\.\d*)\B(?=(\d{3})+\b)/g, ',');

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

export class Benchmark extends Emitter {
  static options: Options = { async: false, defer: false, initCount: 1, maxTime: 5, minSamples: 5, minTime: 0 };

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

  declareIn(suite: { name?: string } | undefined): void {
    const title = this.name ?? (typeof this.fn === 'function' && this.fn.name !== 'fn' ? this.fn.name : '');
    script.declared.set(this, { titles: [suite?.name, title || 'anonymous'], prepare: () => prepareBody(this) });
  }

  isAsync(options?: Options): boolean {
    return Boolean((options?.async ?? this.async) || this.defer);
  }

  runIn(suite: { name?: string } | undefined): void {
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

  clone(options?: Options): Benchmark {
    return new Benchmark({ ...this.options, name: this.name, fn: this.fn, ...options });
  }

  compare(): number {
    return 0;
  }

  override toString(): string {
    return `${this.name ?? `<Test #${this.id}>`} x ${formatNumber(this.hz)} ops/sec ±0.00% (${MADE_UP.samples} runs sampled)`;
  }
}
