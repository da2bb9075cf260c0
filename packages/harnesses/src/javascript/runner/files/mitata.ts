// Stands in for mitata 0.1 and 1.
import { sink } from '../sink.js';
import type { Listing } from './listing.js';
import { prepareBody } from './mitata-bodies.js';
import { type Body, Trial } from './mitata-trial.js';

export interface RunOptions {
  filter?: RegExp;
}

/** `flush` lists the benchmarks that have been declared since it was last called. */
export function createMitata(
  listing: Listing,
  run: (options?: RunOptions) => Promise<object>,
): { api: object; flush(options?: RunOptions): void; hasTrials(): boolean } {
  const trials: Trial[] = [];
  let groups: string[] = [];

  function bench(title: unknown, body?: Body): Trial {
    const trial = new Trial(listing.titleOf(title) || 'anonymous', body ?? (title as Body), groups);
    trials.push(trial);
    return trial;
  }

  function group(title: string | { name?: string } | Body | null, body?: Body): unknown {
    const outer = groups;
    const name = typeof title === 'function' ? '' : typeof title === 'object' ? title?.name : title;
    const leave = (): void => {
      groups = outer;
    };
    groups = [...outer, String(name ?? '')];
    const result = (typeof title === 'function' ? title : body)?.();
    return result instanceof Promise ? result.then(leave) : leave();
  }

  const styled = (body: Body): unknown => body();
  const refuse = (name: string) => (): never => {
    throw new Error(`mitata's ${name} measures by itself, so it can't be run in slices. Use bench`);
  };

  return {
    api: {
      bench,
      baseline: bench,
      group,
      run,
      summary: styled,
      compact: styled,
      barplot: styled,
      boxplot: styled,
      lineplot: styled,
      flags: { compact: 1, baseline: 2 },
      measure: refuse('measure'),
      B: refuse('B'),
      do_not_optimize(value: unknown): void {
        sink.value = value;
      },
    },
    hasTrials: () => trials.length > 0,
    flush({ filter } = {}) {
      const skipped: string[][] = [];
      for (const trial of trials.splice(0)) {
        if (filter && trial.title.search(filter) < 0) {
          skipped.push(...trial.cases().map(({ title }) => [...trial.groups, title]));
          continue;
        }
        if (trial.hasInnerGc) listing.warn("asks for gc('inner'). In slices, collecting garbage is part of the time.");
        for (const { title, args } of trial.cases())
          listing.add([...trial.groups, title], () => prepareBody(trial.body, args));
      }
      listing.skip(skipped);
    },
  };
}
