// Turns a benchmark.js benchmark into one of ours. That library pastes the texts of `setup`, the body and `teardown` into
// one function where it can, so they may share variables, and may be strings.
import type { Benchmark } from '../../../registry.js';
import { createSlicer } from '../../../slices.js';

type Method = (this: unknown, deferred?: unknown) => unknown;

interface Parts {
  fn: unknown;
  setup?: unknown;
  teardown?: unknown;
  defer?: boolean;
  /** The calls between `setup` and `teardown`. */
  count?: number;
}

/** Runs the set-up, and gives the body and the teardown that go with it. */
type SetUp = () => { body: Method; tearDown(): unknown };

/** The library sets up anew after this long. A slow set-up is repeated less often, so that it doesn't take all the time. */
const CYCLE = { leastMs: 50, setUps: 10 };

const nothing = (): void => {};
const isText = (part: unknown): boolean => typeof part === 'string' || Object.hasOwn(Object(part), 'toString');

/** The head of a function that is not async, and its block. */
const BLOCK = /^(?!async\b)(?:[\w$\s]*\([^(){}]*\)|[\w$]+)\s*(?:=>\s*)?\{(?! \[native code\])([\s\S]*)\}$/;

/** Undefined for what can only be called, such as an arrow with no braces. */
const textOf = (part: unknown): string | undefined => (isText(part) ? String(part) : BLOCK.exec(String(part))?.[1]);

const wordsOf = (...parts: unknown[]): Set<string> =>
  new Set(
    parts
      .map(String)
      .join(' ')
      .match(/(?<![\w$.])[\w$]+/g),
  );

/** Binding costs a little on each call, and hides the function's inputs from our checks. */
export function boundIfNeeded<Fn extends (...args: never[]) => unknown>(fn: Fn, self: object): Fn {
  return /\bthis\b/.test(String(fn)) ? (fn.bind(self) as Fn) : fn;
}

function called(parts: Parts): SetUp {
  const body = boundIfNeeded(parts.fn as Method, parts);
  const [setup, teardown] = [parts.setup, parts.teardown] as (Method | undefined)[];
  return () => {
    setup?.call(parts);
    return { body, tearDown: () => teardown?.call(parts) };
  };
}

/** With no `text`, only the hooks are pasted, and the body keeps the variables of its own file. */
function pasted(parts: Parts, text?: string): SetUp {
  const { fn } = parts;
  const hook = (name: 'setup' | 'teardown'): string => (parts[name] ? (textOf(parts[name]) ?? `this.${name}()`) : '');
  const parameter = /^[^({]*\(\s*([\w$]+)/.exec(isText(fn) ? '' : String(fn))?.[1] ?? 'deferred';
  const body = text === undefined ? 'arguments[1]' : `(${parts.defer ? parameter : ''}) => {${text}\n}`;
  const all = Function(
    'window',
    `${hook('setup')}\n;return { body: ${body}, tearDown: () => {${hook('teardown')}\n} };`,
  );
  return () => all.call(parts, globalThis, text === undefined && boundIfNeeded(fn as Method, parts));
}

function sharesVariables({ setup, fn, teardown }: Parts): boolean {
  const used = wordsOf(textOf(fn), textOf(teardown));
  const declared = (textOf(setup) ?? '').matchAll(/\b(?:var|let|const|function|class)\s+([\w$]+)/g);
  return [...declared].some(([, name = '']) => used.has(name));
}

/** Any other error is the benchmark's own, and another way could only hide it. */
function lacksVariable(thrown: unknown, { setup, fn, teardown }: Parts): boolean {
  const name = thrown instanceof ReferenceError && /^(\S+) is not defined$/.exec(thrown.message)?.[1];
  return typeof name === 'string' && wordsOf(setup, fn, teardown).has(name);
}

/** Not all that a module may say can be pasted: `import.meta`, for one. */
function ifItCompiles(parts: Parts, text?: string): SetUp[] {
  try {
    return [pasted(parts, text)];
  } catch {
    return [];
  }
}

function timedOf(body: Method, parts: Parts): Benchmark['fn'] {
  if (!parts.defer) return body;
  return () => new Promise((resolve) => body({ benchmark: parts, resolve }));
}

/** As in the library, a call shows which way works. Text can't see the file's variables, and a function can't see the text's. */
async function chooseSetUp(parts: Parts): Promise<SetUp> {
  const { setup, fn, teardown } = parts;
  if (isText(fn)) return pasted(parts, String(fn));
  if (typeof fn !== 'function') throw new TypeError('The benchmark has no function');
  if (!setup && !teardown) return called(parts);
  const text = textOf(fn);
  const asText = text === undefined ? [] : ifItCompiles(parts, text);
  const hasString = typeof setup === 'string' || typeof teardown === 'string';
  const ways = hasString ? [pasted(parts)] : [called(parts), ...ifItCompiles(parts)];
  const prefersText = isText(setup) || isText(teardown) || sharesVariables(parts);
  const errors: unknown[] = [];
  const place = prefersText ? 0 : 1;
  for (const setUp of [...ways.slice(0, place), ...asText, ...ways.slice(place)]) {
    try {
      const { body, tearDown } = setUp();
      await timedOf(body, parts)(undefined);
      tearDown();
      return setUp;
    } catch (thrown) {
      if (!lacksVariable(thrown, parts)) throw thrown;
      errors.push(thrown);
    }
  }
  throw errors[0];
}

export async function prepareBody(parts: Parts): Promise<Benchmark> {
  parts.count = 1;
  const setUp = await chooseSetUp(parts);
  let cycle = setUp();
  let fn = timedOf(cycle.body, parts);
  const benchmark = { fn, params: {}, setup: nothing, teardown: () => cycle.tearDown() };
  if (!parts.setup && !parts.teardown) return benchmark;

  // Such a set-up makes just enough for the calls that follow.
  const usesCount = /\.count\b/.test(String(parts.setup));
  let endsAt = 0;
  const renewed: Benchmark = {
    ...benchmark,
    beforeSlice(count) {
      const startedAt = performance.now();
      if (!usesCount && startedAt < endsAt) return fn;
      cycle.tearDown();
      parts.count = count;
      const { body } = cycle;
      cycle = setUp();
      if (cycle.body !== body) fn = timedOf(cycle.body, parts);
      endsAt = performance.now() + Math.max(CYCLE.leastMs, CYCLE.setUps * (performance.now() - startedAt));
      return fn;
    },
  };
  // With a slicer of its own, it gets no call outside a slice.
  return usesCount ? { ...renewed, slicer: await createSlicer(renewed, undefined) } : renewed;
}
