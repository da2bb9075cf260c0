// Turns each of the forms that a mitata benchmark may take into one of ours.
import { isGeneratorFunction } from 'node:util/types';
import type { Benchmark, Slicer } from '../registry.js';
import { startStopwatch, takeReading } from '../system/stopwatch.js';
import type { Args, Body } from './mitata-trial.js';

/** What a generator may yield in place of a function. Its numbered members compute the arguments of each call. */
interface Described {
  [index: number]: (() => unknown) | undefined;
  bench?: Body;
  manual?: Body;
  concurrency?: number;
}

const nothing = (): void => {};
const plain = (fn: Body): Benchmark => ({ fn, params: {}, setup: nothing });

function described(value: Described, concurrency: number): Benchmark {
  if (value.manual) throw new TypeError("A manual benchmark times itself, so it can't be run in slices");
  const { bench } = value;
  if (typeof bench !== 'function') throw new TypeError('The generator must yield a function, or an object with bench');
  const makers = Array.from({ length: bench.length }, (_, index) => {
    const make = value[index];
    if (typeof make !== 'function') throw new TypeError(`The generator yields no function for parameter ${index}`);
    return make;
  });
  const makeArguments = async (): Promise<unknown[]> => {
    const made: unknown[] = [];
    for (const make of makers) made.push(await make());
    return made;
  };
  if (concurrency > 1) {
    const fn = (calls: unknown): unknown => {
      const results = (calls as unknown[][]).map((args) => bench(...args));
      return results[0] instanceof Promise ? Promise.all(results) : results;
    };
    return { ...plain(fn), input: () => Promise.all(Array.from({ length: concurrency }, makeArguments)) };
  }
  if (makers.length <= 1) return { ...plain(bench), input: makers[0] };
  return { ...plain((args) => bench(...(args as unknown[]))), input: makeArguments };
}

async function fromGenerator(body: Body, args: Args): Promise<Benchmark> {
  const generator = body({ get: (name: string) => args[name] }) as AsyncGenerator<Body | Described | undefined>;
  const { value = {} } = await generator.next();
  const description: Described = typeof value === 'function' ? { bench: value } : value;
  return {
    ...described(description, Number(description.concurrency ?? args.concurrency ?? 1)),
    async teardown() {
      if (!(await generator.next()).done) throw new TypeError('The generator must yield only once');
    },
  };
}

/** For `for (const _ of state)`. The function is called once a slice, and only its loop is timed. */
function loopSlicer(body: Body, args: Args): Slicer {
  const more = { done: false };
  const emptyBody = (state: unknown): void => {
    for (const _ of state as Iterable<unknown>);
  };
  return async (request) => {
    const { count, empty } = request;
    const beforeSetUp = takeReading();
    let calls = 0;
    let stop: ReturnType<typeof startStopwatch> | undefined;
    let answer: Awaited<ReturnType<Slicer>> | undefined;
    const next = (): { done: boolean } => {
      if (calls === 0) stop = startStopwatch(request, beforeSetUp);
      if (calls++ < count) return more;
      answer ??= stop?.();
      return { done: true };
    };
    await (empty ? emptyBody : body)({ [Symbol.iterator]: () => ({ next }), get: (name: string) => args[name] });
    if (!answer) throw new TypeError('A benchmark that takes the state must loop over all of it');
    return answer;
  };
}

export async function prepareBody(body: Body, args: Args): Promise<Benchmark> {
  if (isGeneratorFunction(body)) return fromGenerator(body, args);
  // Before mitata had such loops, a function could have a parameter that it never got.
  const hasLoop = body.length > 0 && /\bof\b/.test(String(body));
  return hasLoop ? { ...plain(body), slicer: loopSlicer(body, args) } : plain(body);
}
