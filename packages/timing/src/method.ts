import type { Deadline, JobSandbox } from '@perfbot/sandbox';
import type { Rule } from '@perfbot/stats';

/** How one trial is measured and judged. */
export interface Method {
  rule: Rule;
  /** The trial's share of the report's error rate, for all of its rows together. */
  errorRate: number;
  budgetSeconds: number;
  deadline: Deadline;
  /** A trial starts on all the cores that it may have, since code that sees one core starts no threads. */
  cores: {
    /** 0 where the system doesn't tell. */
    count: number;
    /** Moves both sides to the usual cores, once they have shown no use for more. */
    narrow(): Promise<void>;
    /** Gives both sides the usual cores for their servers, and others for the load. */
    forService(): Promise<ServiceCores>;
  };
  /** Where several pairs can be measured at once. */
  spareCores?: SpareCores;
}

/** Both are empty where the system can't pin. */
export interface ServiceCores {
  server: number[];
  generator: number[];
}

/** A core, and sandboxes on it that have the same folders as the sides' own. */
export interface OwnCore {
  /** In the order of those that were given. */
  sandboxes: JobSandbox[];
  /** Moves them to the core, where they began on all. */
  narrow(): Promise<void>;
}

export interface SpareCores {
  count: number;
  /** Waits for a free core. With `startsOnAll`, the sandboxes have all the cores at first. */
  use<Value>(sandboxes: JobSandbox[], startsOnAll: boolean, work: (own: OwnCore) => Promise<Value>): Promise<Value>;
}

/** The benchmark must be measured while nothing else is, as when it runs threads side by side. */
export class MustRunAlone extends Error {}

/** An equal share for each job of the report, and within a job for each trial that could end in a false verdict. */
export function errorRateOfTrial({ confidence }: Rule, jobs: number, uncertainTrials: number): number {
  return (1 - confidence) / jobs / Math.max(1, uncertainTrials);
}
