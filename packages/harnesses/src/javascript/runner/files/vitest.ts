// Stands in for vitest 1 to 4 in its benchmark mode.
import type { Benchmark } from '../registry.js';
import type { Listing } from './listing.js';
import { VITEST_WORKER_NAMES } from './settings.js';
import { type Callback, chainable, leavesOf, type Node } from './vitest-tree.js';

/** They steer tinybench's own loop. */
const LOOP_OPTIONS = ['time', 'iterations', 'warmupTime', 'warmupIterations', 'warmup', 'now', 'signal'];

const nothing = (): void => {};
/** Takes any chain of calls, as checks of types do when they run. */
const anything: Callback = new Proxy(nothing, { get: () => anything, apply: () => anything });

function unavailable(name: string): unknown {
  const refuse = (): never => {
    throw new Error(`vitest's ${name} works only where the repository's own vitest runs the file`);
  };
  return new Proxy(nothing, { get: refuse, apply: refuse });
}

interface FileHooks {
  before: Callback[];
  after: Callback[];
}

async function prepare({ title, fn = nothing, options }: Node, hooks: FileHooks): Promise<Benchmark> {
  const cleanUps: unknown[] = [];
  for (const hook of hooks.before) cleanUps.unshift(await hook({}));
  const { setup, teardown } = options as Record<string, Callback | undefined>;
  const task = { name: title, fn, opts: {} as Record<string, Callback | undefined> };
  // Both run once for the warm-up and once for the measuring. That matters only to those that ask which it is.
  if ((setup?.length ?? 0) > 1) {
    await setup?.(task, 'warmup');
    await teardown?.(task, 'warmup');
  }
  await setup?.(task, 'run');
  if (task.opts.beforeEach || task.opts.afterEach)
    throw new Error("Hooks around each call work only where the repository's own vitest runs the file");
  await task.opts.beforeAll?.call(task);
  return {
    fn: task.fn,
    params: {},
    // With no state, the function is called with no argument to speak of.
    setup: nothing,
    async teardown() {
      await task.opts.afterAll?.call(task);
      await teardown?.(task, 'run');
      for (const hook of [...hooks.after.toReversed(), ...cleanUps]) if (typeof hook === 'function') await hook({});
    },
  };
}

export function createVitest(listing: Listing): { api: object; env: object; collect(): Promise<void> } {
  const file: Node[] = [];
  const hooks: FileHooks = { before: [], after: [] };
  let siblings = file;

  const declare = (isGroup: boolean): Callback =>
    chainable((marks, title, ...rest) => {
      const fn = rest.find((arg) => typeof arg === 'function') as Callback | undefined;
      const options = (rest.find((arg) => typeof arg === 'object') ?? {}) as Node['options'];
      siblings.push({
        title: listing.titleOf(title) || (typeof title === 'function' ? '<anonymous>' : ''),
        marks: isGroup ? { ...options, ...marks } : marks,
        fn,
        options,
        children: isGroup ? [] : null,
      });
    });
  const neverRun = (what: string) => (): void =>
    listing.warn(`has ${what}, which vitest doesn't run with benchmarks. Nor does perfbot.`);
  const fileHook = (name: string, list: Callback[]) => (hook: Callback) =>
    siblings === file ? void list.push(hook) : neverRun(`${name} inside describe`)();

  const [describe, test] = [declare(true), chainable(neverRun('tests'))];
  const globals = {
    bench: declare(false),
    describe,
    suite: describe,
    test,
    it: test,
    beforeAll: fileHook('beforeAll', hooks.before),
    afterAll: fileHook('afterAll', hooks.after),
    beforeEach: neverRun('beforeEach'),
    afterEach: neverRun('afterEach'),
    aroundEach: neverRun('aroundEach'),
    onTestFailed: neverRun('onTestFailed'),
    onTestFinished: neverRun('onTestFinished'),
    expectTypeOf: anything,
    assertType: nothing,
  };
  Object.assign(globalThis, globals);
  const variables = { TEST: 'true', VITEST: 'true', NODE_ENV: 'test', MODE: 'benchmark' };
  Object.assign(process.env, { ...variables, ...process.env });
  const isProduction = process.env.NODE_ENV === 'production';

  /** As in vitest, a group's body runs once its parent's has ended. */
  async function expand(nodes: Node[]): Promise<void> {
    for (const { children, fn } of nodes) {
      if (!children) continue;
      siblings = children;
      await fn?.(test);
      await expand(children);
    }
  }

  function warnOfOptions({ options }: Node): void {
    for (const key of Object.keys(options).filter((one) => !['setup', 'teardown', 'throws'].includes(one))) {
      if (!LOOP_OPTIONS.includes(key))
        listing.warn(`gives bench the option ${key}, which vitest ignores. So does perfbot.`);
      else listing.warn('sets how long or how often to run. In slices, perfbot decides that.');
    }
  }

  return {
    api: { ...globals, ...Object.fromEntries(VITEST_WORKER_NAMES.map((name) => [name, unavailable(name)])) },
    env: { ...process.env, BASE_URL: '/', DEV: !isProduction, PROD: isProduction, SSR: true },
    async collect() {
      await expand(file);
      const leaves = leavesOf(file);
      for (const { titles, node } of leaves.filter(({ isSkipped }) => !isSkipped)) {
        warnOfOptions(node);
        listing.add(titles, () => prepare(node, hooks));
      }
      listing.skip(leaves.filter(({ isSkipped }) => isSkipped).map(({ titles }) => titles));
    },
  };
}
