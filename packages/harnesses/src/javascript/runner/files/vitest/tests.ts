// From vitest 5, a test runs its benchmarks. To list them every test is run once, and gets placeholders for results.
// A launch that measures runs only one test, and holds it at one benchmark, since what follows often clears up.
import type { Listing } from '../listing.js';
import { anything } from './anything.js';
import { placeholderResult } from './placeholder-result.js';
import { prepareTask, type Task, warnOfLoop } from './prepare-task.js';
import { onTestFinished, runGroups, runTest } from './run-tests.js';
import type { Callback, Leaf } from './tree.js';

type OnBenchmark = (titles: string[], task: Task) => Promise<void> | undefined;

interface Registration {
  name: string;
  fn?: Callback;
  fnOpts?: object;
  run(options?: object): Promise<unknown>;
}

const SKIP = Symbol('skip');

/** The test that is running has had placeholders, so what it asserts means nothing. */
let hasPlaceholders = false;

/** For `expect` and `assert`. */
export const lenient = (check: unknown): unknown =>
  new Proxy(check as Callback, {
    get: (real, key) => (hasPlaceholders ? anything : Reflect.get(real, key)),
    apply: (real, self, args) => (hasPlaceholders ? anything : Reflect.apply(real, self, args)),
  });

/** The `bench` of a test's context. What `from` reads was measured at another time, and so is no benchmark. */
function benchFixture(listing: Listing, run: (task: Task) => Promise<void> | undefined): object {
  async function runAll(all: Registration[], options: object = {}): Promise<void> {
    for (const { name, fn, fnOpts: hooks = {} } of all) if (fn) await run({ name, fn, options, hooks });
    hasPlaceholders = true;
  }
  function register(title: unknown, fn?: Callback, fnOpts?: object): Registration {
    const name = listing.titleOf(title) || '<anonymous>';
    const one: Registration = {
      name,
      fn,
      fnOpts,
      run: (options) => runAll([one], options).then(() => placeholderResult(name)),
    };
    return one;
  }
  const bench = (title: unknown, ...rest: unknown[]): Registration => {
    const [fn, fnOpts] = rest.slice().reverse();
    if (typeof fn !== 'function') throw new TypeError('bench takes a name, any options, and last the function');
    return register(title, fn as Callback, fnOpts as object);
  };
  return Object.assign(bench, {
    from: (title: unknown) => register(title),
    async compare(...args: object[]) {
      const all = args.filter((arg): arg is Registration => 'run' in Object(arg));
      await runAll(all, args[all.length]);
      return { get: placeholderResult };
    },
  });
}

async function runTests(tests: Leaf[], listing: Listing, expect: unknown, onBenchmark: OnBenchmark): Promise<void> {
  function excuse(error: unknown, subject: string): void {
    if (!hasPlaceholders) throw error;
    listing.fault(error);
    const [reason] = String(error).split('\n', 1);
    listing.warn(`stops in ${subject}, which gets no real results. Any benchmarks after that are left out: ${reason}`);
  }
  async function run(test: Leaf): Promise<void> {
    if (test.node.marks.hasFixtures) throw new Error("A test's own fixtures need the real vitest");
    hasPlaceholders = false;
    const context = {
      bench: benchFixture(listing, (task) => onBenchmark([...test.titles, task.name], task)),
      task: { name: test.titles.at(-1), meta: {} },
      signal: new AbortController().signal,
      expect,
      annotate: anything,
      onTestFailed: anything,
      onTestFinished,
      skip(condition: unknown) {
        if (condition !== false) throw SKIP;
      },
    };
    try {
      await runTest(test, context);
    } catch (error) {
      if (error === SKIP) listing.skip([test.titles]);
      else excuse(error, test.titles.join(' > '));
    }
  }
  function enter(): void {
    hasPlaceholders = false;
  }
  await runGroups(tests, { enter, run }).catch((error) => excuse(error, 'afterAll'));
}

const notHeld = (): Promise<never> => Promise.reject(new Error('This launch only lists the benchmarks'));

export async function listTests(tests: Leaf[], listing: Listing, expect: unknown): Promise<void> {
  await runTests(tests, listing, expect, (titles, { options }) => {
    warnOfLoop(options, listing);
    listing.add(titles, notHeld);
    return undefined;
  });
  hasPlaceholders = false;
}

/** Resolves once the benchmark is listed and its test is held, or no test has it. */
export function runTestsUpTo(name: string, tests: Leaf[], listing: Listing, expect: unknown): Promise<void> {
  const likely = tests.filter(({ titles }) => `${name} > `.startsWith(`${listing.nameOf(titles)} > `));
  return new Promise((reached, reject) => {
    const ended = runTests(likely, listing, expect, (titles, task) => {
      let resume = (): void => {};
      const finish = (): Promise<void> => {
        resume();
        return ended;
      };
      if (listing.add(titles, () => prepareTask(task, finish)) !== name) return undefined;
      hasPlaceholders = false;
      reached();
      return new Promise((resolve) => {
        resume = resolve;
      });
    });
    ended.then(reached, reject);
  });
}
