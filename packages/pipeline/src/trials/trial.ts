import type { Failure, Result } from '@perfbot/contracts';
import type { ProfileSubject } from '@perfbot/profile';
import { type ComparedSide, failedResult, type Method, type TrialResult } from '@perfbot/timing';
import type { ListedSide } from '../steps/list-side.js';

export type TrialSide = ListedSide & ComparedSide;

/** What is measured in one go: a benchmark in slices, a service's request, or a command with all of its variants and metrics. */
export interface Trial {
  name: string;
  sides: TrialSide[];
  /** It could end in a false verdict, and so takes a share of the report's error rate. */
  isUncertain: boolean;
  /** It can be given `spareCores`, and then may reject with `MustRunAlone`. */
  canShareMachine?: boolean;
  /** Why it can't be measured at all. */
  failure?: Failure;
  /** Of its benchmarks, where another harness runs them and has listed them. */
  names?: string[];
  /** What a profiling pass can launch again. */
  subjects?: ProfileSubject[];
  /** Never rejects for a broken benchmark. `sides` may hold another build of the same side. */
  measure(sides: TrialSide[], method: Method): Promise<TrialResult>;
}

/** Those of its benchmarks, as far as they are known before it is measured. */
export function namesOf({ name, names, subjects = [], failure }: Trial): string[] {
  if (failure) return [];
  if (names) return names;
  return subjects.length > 0 ? subjects.map((subject) => subject.name) : [name];
}

export function failedTrial(name: string, failure: Failure): Trial {
  return {
    name,
    sides: [],
    isUncertain: false,
    failure: { ...failure, message: `${name}: ${failure.message}` },
    measure: async () => failedResult(name, failure),
  };
}

/** For a head whose base has the benchmark, and could not load it. The head still gets its numbers. */
export function withFailedBase(trial: Trial, failure: Failure): Trial {
  return {
    ...trial,
    async measure(sides, method) {
      const found = await trial.measure(sides, method);
      return {
        ...found,
        results: found.results.map((row): Result => (row.failure ? row : { ...row, verdict: 'failed', failure })),
      };
    },
  };
}
