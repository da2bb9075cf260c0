// Stands in for tinybench 2 to 6. Where they differ, it has what any of them has.
import type { Benchmark } from '../../registry.js';
import { callSlicer, overriddenDurationOf } from '../call-slicer.js';
import { boundIfNeeded } from './benchmark-js/bodies.js';
import { inLaterTurn, MADE_UP, script, stopIfHeld } from './script-runs.js';

type Callback = (...args: unknown[]) => unknown;
type Hooks = Partial<Record<'beforeAll' | 'beforeEach' | 'afterEach' | 'afterAll', Callback>>;

const nothing = (): void => {};
const RUNTIME = { runtime: 'node', runtimeVersion: process.versions.node };

export const nToMs = (ns: number | bigint): number => Number(ns) / 1e6;
export const mToNs = (ms: number | bigint): number => Number(ms) * 1e6;
export const now = (): number => performance.now();
export const hrtimeNow = (): number => nToMs(process.hrtime.bigint());
export const formatNumber = (number: number): string => number.toFixed(2);
export const performanceNowTimestampProvider = { name: 'performanceNow', fn: now, fromMs: Number, toMs: Number };
export const hrtimeNowTimestampProvider = { ...performanceNowTimestampProvider, name: 'hrtimeNow', fn: hrtimeNow };

function statisticsOf(value: number): object {
  const levels = ['mean', 'min', 'max', 'p50', 'p75', 'p99', 'p995', 'p999'].map((key) => [key, value]);
  const spreads = ['aad', 'mad', 'moe', 'rme', 'sd', 'sem', 'variance'].map((key) => [key, 0]);
  const samples = Array(MADE_UP.samples).fill(value);
  const counts = { samples, samplesCount: samples.length, df: samples.length - 1, critical: 2 };
  return { ...Object.fromEntries([...levels, ...spreads]), ...counts };
}

function madeUpResult(): object {
  const [period, hz] = [MADE_UP.seconds * 1000, 1 / MADE_UP.seconds];
  const [latency, throughput] = [statisticsOf(period), statisticsOf(hz)];
  const totalTime = period * MADE_UP.samples;
  return { ...latency, ...RUNTIME, state: 'completed', aborted: false, latency, throughput, hz, period, totalTime };
}

function emit(type: string, task: Task | undefined, ...targets: EventTarget[]): void {
  for (const target of targets) {
    target.dispatchEvent(Object.assign(new Event(type), { task }));
    stopIfHeld();
  }
}

async function prepare(task: Task): Promise<Benchmark> {
  const { bench, opts: hooks } = task;
  const hook = (name: keyof Hooks): unknown => hooks[name]?.call(task, 'run');
  // Both run once for the warm-up and once for the measuring. That matters only to those that ask which it is.
  if (bench.setup.length > 1 && bench.opts.warmup !== false) {
    await bench.setup(task, 'warmup');
    await bench.teardown(task, 'warmup');
  }
  await bench.setup(task, 'run');
  await hook('beforeAll');

  const fn = boundIfNeeded(task.fn, task);
  const hasCallHooks = Boolean(hooks.beforeEach || hooks.afterEach);
  const mayOverride = script.mayOverrideDurations || String(task.fn).includes('overriddenDuration');
  const timesEachCall = hasCallHooks || (mayOverride && overriddenDurationOf(await fn()) !== undefined);
  const call = { fn, beforeEach: () => hook('beforeEach'), afterEach: () => hook('afterEach') };
  return {
    fn,
    params: {},
    setup: nothing,
    slicer: timesEachCall ? callSlicer(call) : undefined,
    async teardown() {
      await hook('afterAll');
      await bench.teardown(task, 'run');
    },
  };
}

export class Task extends EventTarget {
  runs = 0;
  result: object | undefined;
  readonly opts: Hooks;
  readonly fnOpts: Hooks;

  constructor(
    readonly bench: Bench,
    readonly name: string,
    readonly fn: Callback,
    hooks: Hooks = {},
  ) {
    super();
    this.opts = this.fnOpts = { ...hooks };
    script.declared.set(this, { titles: [bench.name, name], prepare: () => prepare(this) });
  }

  runSync(): this {
    emit('start', this, this);
    if (this.bench.concurrency === 'task')
      script.observer?.warn('asks for concurrent calls. In slices, they take turns.');
    const own = script.declared.get(this);
    if (own) script.observer?.onRun(own, this);
    [this.runs, this.result] = [MADE_UP.samples, madeUpResult()];
    emit('cycle', this, this, this.bench);
    emit('complete', this, this);
    return this;
  }

  run(): Promise<this> {
    return inLaterTurn(() => this.runSync());
  }

  async warmup(): Promise<void> {}
  warmupSync(): void {}

  reset(): void {
    [this.runs, this.result] = [0, undefined];
    emit('reset', this, this);
  }
}

const DEFAULTS = { time: 1000, iterations: 64, warmupTime: 250, warmupIterations: 16, now, threshold: Infinity };

export class Bench extends EventTarget {
  declare name?: string;
  declare concurrency?: string | null;
  declare setup: Callback;
  declare teardown: Callback;
  readonly opts: Record<string, unknown>;
  readonly todos: never[] = [];
  readonly _tasks = new Map<string, Task>();

  constructor(options: Record<string, unknown> = {}) {
    super();
    this.opts = { ...DEFAULTS, ...options, setup: options.setup ?? nothing, teardown: options.teardown ?? nothing };
    // Only the options that the library has, so that none hides a method.
    for (const key of [...Object.keys(DEFAULTS), 'name', 'concurrency', 'setup', 'teardown', 'signal', 'throws'])
      Reflect.set(this, key, this.opts[key]);
    Object.assign(this, RUNTIME);
  }

  get tasks(): Task[] {
    return [...this._tasks.values()];
  }

  get results(): unknown[] {
    return this.tasks.map(({ result }) => result);
  }

  add(name: string, fn: Callback, hooks?: Hooks): this {
    const task = new Task(this, name, fn, hooks);
    this._tasks.set(name, task);
    emit('add', task, this);
    return this;
  }

  todo(): this {
    return this;
  }

  getTask(name: string): Task | undefined {
    return this._tasks.get(name);
  }

  remove(name: string): this {
    const task = this.getTask(name);
    this._tasks.delete(name);
    if (task && script.declared.delete(task)) emit('remove', task, this);
    return this;
  }

  runSync(): Task[] {
    emit('warmup', undefined, this);
    emit('start', undefined, this);
    const tasks = this.tasks.map((task) => task.runSync());
    emit('complete', undefined, this);
    return tasks;
  }

  run(): Promise<Task[]> {
    return inLaterTurn(() => Bench.prototype.runSync.call(this));
  }

  runConcurrently(): Promise<Task[]> {
    return this.run();
  }

  async warmup(): Promise<void> {}
  async warmupConcurrently(): Promise<void> {}
  async warmupTasks(): Promise<void> {}

  reset(): void {
    emit('reset', undefined, this);
    for (const task of this.tasks) task.reset();
  }

  table(convert?: (task: Task) => object | undefined): object[] {
    const [ns, hz] = [MADE_UP.seconds * 1e9, 1 / MADE_UP.seconds];
    const cells = {
      'Latency avg (ns)': `${ns} ± 0.00%`,
      'Latency med (ns)': `${ns} ± 0.00`,
      'Throughput avg (ops/s)': `${hz} ± 0.00%`,
      'Throughput med (ops/s)': `${hz} ± 0`,
      'ops/sec': String(hz),
      'Average Time (ns)': ns,
      Margin: '±0.00%',
      Samples: MADE_UP.samples,
    };
    return this.tasks.map((task) => convert?.(task) ?? { 'Task name': task.name, 'Task Name': task.name, ...cells });
  }
}

/** Early releases export the class as their default, and a CommonJS build is imported whole. */
export default Object.assign(Bench, { Bench, Task });
