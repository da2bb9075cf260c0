// From vitest 5, a test runs its benchmarks. To list them every test is run once, and gets placeholders for results.
// A launch that measures runs only one test, and holds it at one benchmark, since what follows often clears up.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { Benchmark } from '../../registry.js';
import type { Listing } from '../listing.js';
import { anything } from './anything.js';
import { placeholderResult } from './placeholder-result.js';
import { prepareTask, type Task, warnOfLoop } from './prepare-task.js';
import { runGroups, runTest } from './run-tests.js';
import type { Callback, Leaf } from './tree.js';

/** A test's place among the file's, a benchmark's place in the test, and its name. */
type Place = [test: number, ordinal: number, name: string];
type OnBenchmark = (test: Leaf, ordinal: number, task: Task) => Promise<void> | undefined;

interface Registration {
  name: string;
  fn?: Callback;
  fnOpts?: object;
  run(options?: object): Promise<unknown>;
}

const SKIP = Symbol('skip');

/** The test that is running has had placeholders, so what it asserts means nothing. */
let hasPlaceholders = false;
let whenFinished: Callback[] = [];

export const onTestFinished = (hook: Callback): void => void whenFinished.unshift(hook);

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
    const [fn, fnOpts] = rest.toReversed();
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
    const [reason] = String(error).split('\n', 1);
    listing.warn(`stops in ${subject}, which gets no real results. Any benchmarks after that are left out: ${reason}`);
  }
  async function run(test: Leaf): Promise<void> {
    if (test.node.marks.hasFixtures) throw new Error("A test's own fixtures need the real vitest");
    let count = 0;
    [hasPlaceholders, whenFinished] = [false, []];
    const context = {
      bench: benchFixture(listing, (task) => onBenchmark(test, count++, task)),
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
      await runTest(test, context).finally(async () => {
        for (const hook of whenFinished) await hook(context);
      });
    } catch (error) {
      if (error === SKIP) listing.skip([test.titles]);
      else excuse(error, test.titles.join(' > '));
    }
  }
  await runGroups(tests, run).catch((error) => excuse(error, 'afterAll'));
}

export async function listTests(tests: Leaf[], listing: Listing, expect: unknown, testsFile: string): Promise<void> {
  const prepare = ([index, ordinal, name]: Place): Promise<Benchmark | undefined> =>
    new Promise((resolve, reject) => {
      const ended = runTests(tests.slice(index, index + 1), listing, expect, (_, at, task) => {
        if (at !== ordinal || task.name !== name) return undefined;
        hasPlaceholders = false;
        return new Promise((resume) => {
          const finish = (): Promise<void> => {
            resume();
            return ended;
          };
          prepareTask(task, finish).then(resolve, reject);
        });
      });
      ended.then(() => resolve(undefined), reject);
    });

  const isListed = existsSync(testsFile);
  const places: Place[] = isListed ? JSON.parse(readFileSync(testsFile, 'utf8')) : [];
  if (!isListed) {
    await runTests(tests, listing, expect, (test, ordinal, { name, options }) => {
      warnOfLoop(options, listing);
      places.push([tests.indexOf(test), ordinal, name]);
      return undefined;
    });
    hasPlaceholders = false;
    writeFileSync(testsFile, JSON.stringify(places));
  }
  for (const place of places) listing.add([...(tests[place[0]]?.titles ?? []), place[2]], () => prepare(place));
}
