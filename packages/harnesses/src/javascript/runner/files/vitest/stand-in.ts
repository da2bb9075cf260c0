// Stands in for vitest's way to declare and run benchmarks. The file shows which: that of versions 1 to 4, or of 5.
import type { Listing } from '../listing.js';
import type { FileSettings } from '../settings.js';
import { anything } from './anything.js';
import { listBenchmarks } from './benchmarks.js';
import { onTestFinished } from './run-tests.js';
import { setUpSurroundings } from './surroundings.js';
import { lenient, listTests, runTestsUpTo } from './tests.js';
import { type Callback, chainable, HOOKS, leavesOf, type Node, TitleOfCase } from './tree.js';

interface VitestFile {
  settings: FileSettings;
  root: string;
  listing: Listing;
  start(api: object, extrasOf: (isMain: boolean) => object): Promise<void>;
}

type RunUpTo = (name: string) => Promise<void>;

/** Gives a function where the benchmarks are inside tests, which have yet to be run. */
export async function loadVitest({ settings, root, listing, start }: VitestFile): Promise<RunUpTo | undefined> {
  const file: Node = { kind: 'group', title: '', marks: {}, fn: undefined, options: {}, children: [], hooks: [] };
  let group = file;
  /** What vitest 1 to 4 would not run. */
  const idle = new Set<string>();

  const declare = (kind: Node['kind']): Callback =>
    chainable((marks, title, ...rest) => {
      const options = (rest.find((arg) => typeof arg === 'object') ?? {}) as Node['options'];
      if (kind === 'test') idle.add('tests');
      group.children.push({
        kind,
        title:
          title instanceof TitleOfCase
            ? title
            : listing.titleOf(title) || (typeof title === 'function' ? '<anonymous>' : ''),
        marks: kind === 'bench' ? marks : { ...options, ...marks },
        fn: rest.find((arg) => typeof arg === 'function') as Callback | undefined,
        options,
        children: [],
        hooks: [],
      });
    });
  const hooks = Object.fromEntries(
    HOOKS.map((name) => [
      name,
      (fn: Callback): void => {
        group.hooks.push({ name, fn });
        if (name !== 'beforeAll' && name !== 'afterAll') idle.add(name);
        else if (group !== file) idle.add(`${name} inside describe`);
      },
    ]),
  );

  const own = settings.vitest ?? {};
  const { meta, worker } = await setUpSurroundings(own, root, settings.path);
  const describe = declare('group');
  const test = Object.assign(declare('test'), hooks, { describe });
  const declaring = { ...hooks, bench: declare('bench'), describe, suite: describe, test, it: test, onTestFinished };
  const globals = { ...declaring, onTestFailed: anything, expectTypeOf: anything, assertType: anything };
  const checking = { ...worker, expect: lenient(worker.expect), assert: lenient(worker.assert) };
  Object.assign(globalThis, globals, own.usesWorker && checking);
  // Set-up files are written for the tests, so their idle hooks are no news.
  const api = { ...globals, ...checking, endSetUp: () => idle.clear() };

  /** As in vitest, a group's body runs once its parent's has ended. */
  async function expand(parent: Node): Promise<void> {
    for (const node of parent.children.filter(({ kind }) => kind === 'group')) {
      group = node;
      await node.fn?.(test);
      await expand(node);
    }
  }
  await start(api, (isMain) => ({ ...meta, vitest: isMain ? api : undefined }));
  await expand(file);

  const benchmarks = leavesOf(file, 'bench');
  // A test that doesn't take its context can't get at `bench`.
  const leaves = benchmarks.length > 0 ? benchmarks : leavesOf(file, 'test').filter(({ node }) => node.fn?.length);
  const running = leaves.filter(({ isSkipped }) => !isSkipped);
  if (benchmarks.length > 0) {
    for (const what of idle) listing.warn(`has ${what}, which vitest doesn't run with benchmarks. Nor does perfbot.`);
    listBenchmarks(running, listing);
  } else if (own.isListing) await listTests(running, listing, checking.expect);
  else return (name) => runTestsUpTo(name, running, listing, checking.expect);
  listing.skip(leaves.filter(({ isSkipped }) => isSkipped).map(({ titles }) => titles));
  return undefined;
}
