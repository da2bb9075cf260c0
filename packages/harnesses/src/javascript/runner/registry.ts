import { inspect } from 'node:util';
import type { AnswerOf, RequestOf } from '@perfbot/contracts/launch';

type Callback = (argument: unknown) => unknown;

export type Slicer = (request: RequestOf<'slice'>) => Promise<AnswerOf<'timed'>>;

export interface Benchmark {
  fn: Callback;
  params: Record<string, unknown>;
  /** Runs once a launch. What it returns is the argument of `fn`, `input` and `teardown`. */
  setup?: Callback;
  /** Makes a fresh argument for each call of `fn`. */
  input?: Callback;
  teardown?: Callback;
  /** Runs untimed, and gives the function for that many calls in place of `fn`. */
  beforeSlice?(count: number): Callback;
  /** For a benchmark that has a loop of its own. */
  slicer?: Slicer;
}

/** By name. A function does the set-up that yields the benchmark. */
export type Benchmarks = Map<string, Benchmark | (() => Promise<Benchmark | undefined>)>;

const HOOKS = ['setup', 'input', 'teardown'];
const MAX_BENCHMARKS = 10_000;
export const MAX_NAME_LENGTH = 1000;

export type Bench = (name: unknown, fn: unknown, options?: Record<string, unknown>) => void;

/** The snippet's `bench`, which adds one entry for each combination of parameters. */
export function createBench(benchmarks: Benchmarks): Bench {
  return (name, fn, options = {}) => {
    if (typeof name !== 'string' || name === '' || typeof fn !== 'function') {
      throw new TypeError("bench needs a name and a function, as in bench('parse', () => parse(text))");
    }
    const { params = {}, ...hooks } = options;
    for (const [key, hook] of Object.entries(hooks)) {
      if (!HOOKS.includes(key)) throw new TypeError(`bench has no option ${key}. It has params, ${HOOKS.join(', ')}`);
      if (hook !== undefined && typeof hook !== 'function') throw new TypeError(`The option ${key} must be a function`);
    }
    for (const { values, labels } of combinations(params)) {
      const fullName = labels.length > 0 ? `${name}(${labels.join(', ')})` : name;
      if (fullName.length > MAX_NAME_LENGTH)
        throw new RangeError(`A name may have ${MAX_NAME_LENGTH} characters at most`);
      if (benchmarks.has(fullName)) throw new Error(`Two benchmarks are named "${fullName}". Rename one`);
      benchmarks.set(fullName, { ...hooks, fn: fn as Callback, params: values });
      refuseTooMany(benchmarks.size);
    }
  };
}

interface Combination {
  values: Record<string, unknown>;
  labels: string[];
}

function combinations(params: unknown): Combination[] {
  const entries = Object.entries(params ?? {});
  if (
    typeof params !== 'object' ||
    Array.isArray(params) ||
    entries.some(([, list]) => !Array.isArray(list) || !list.length)
  ) {
    throw new TypeError('params must give each name a list of values, as in { size: [10, 1000] }');
  }
  let all: Combination[] = [{ values: {}, labels: [] }];
  for (const [key, list] of entries as [string, unknown[]][]) {
    refuseTooMany(all.length * list.length);
    const shown = distinctLabels(list);
    all = all.flatMap(({ values, labels }) =>
      list.map((value, index) => ({
        values: { ...values, [key]: value },
        labels: [...labels, `${key}: ${shown[index]}`],
      })),
    );
  }
  return all;
}

export function distinctLabels(values: unknown[]): string[] {
  const labels = values.map((value) => {
    const text = typeof value === 'string' ? value : inspect(value, { depth: 1, breakLength: Infinity, compact: true });
    return text.length > 40 ? `${text.slice(0, 39).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
  });
  return new Set(labels).size === labels.length ? labels : labels.map((label, index) => `${label} [${index}]`);
}

export function refuseTooMany(count: number): void {
  if (count > MAX_BENCHMARKS) throw new RangeError(`A file or snippet may have ${MAX_BENCHMARKS} benchmarks at most`);
}
