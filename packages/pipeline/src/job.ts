import type { GitSource } from '@perfbot/build';
import type { Outcome, Report, Request } from '@perfbot/contracts';
import type { AppliedLimits } from '@perfbot/sandbox';

export interface Progress {
  step: 'prepare' | 'fetch' | 'build' | 'compile' | 'measure' | 'profile';
  /** A side's label, or a benchmark's name. */
  subject: string;
  /** Benchmarks finished, and all of them. Both are 0 until measuring starts. */
  done: number;
  total: number;
  secondsLeft: number | null;
  /** While a side is built: the command that runs, and the last line that it has printed, if any. */
  output?: { command: string; line: string };
}

export interface Job {
  source: GitSource;
  request: Request;
  /** Replaces the default image of the benchmarks' language, and a suite's own. */
  image?: string;
  /** More benchmarks than this fail the job before any is measured. */
  maxBenchmarks?: number;
  /** How many jobs will be read as one report, and so share its error rate. The default is 1. */
  jobsInReport?: number;
  /** Of this many jobs with the same request, each measures a part. Together they have the error rate of one. */
  shard?: { index: number; count: number };
  /** It ends once the benchmarks' names are known. */
  onlyLists?: boolean;
  /** Stops every process and container of the job. `run` then rejects with the signal's reason. */
  signal: AbortSignal;
  /** `run` resolves all the same when it is stopped, with what has been measured. */
  keepsPartial?: boolean;
  /** Gets a report of the rows that have just been decided. */
  onRows?: (rows: Report) => void;
  onProgress: (progress: Progress) => void;
  /** The job's log, in whole lines that end with a line break. */
  onLog: (text: string) => void;
}

export interface Pipeline {
  readonly sandbox: 'docker' | 'process';
  /** Resolves for a failed build or benchmark too: the report then explains it. Rejects with a `MachineFault`. */
  run(job: Job): Promise<Outcome>;
  /** Between jobs: clears what a fault has left, and says why no job can run just now, if none can. */
  recover(): Promise<string | null>;
  /** Between jobs: runs a program in the image, which is pulled if need be. Rejects with the reason. */
  tryImage(image: string, cores: number[], signal: AbortSignal): Promise<AppliedLimits>;
}
