// What the first job hands to the others. It travels as that job's output, which no later job can alter.
import { gunzipSync, gzipSync } from 'node:zlib';
import { type PlannedSuite, Refusal, type RunPlan } from '@perfbot/bot';
import { formatTarget } from '@perfbot/command';
import type { IssueSettings } from '@perfbot/config';
import { InputError } from '@perfbot/contracts';

/** It reaches a step in a variable, and Linux takes none of over 128 KiB. */
const MAX_BYTES = 120_000;

/** For each runner. */
export const MAX_BENCHMARKS = 200;

export type Cause =
  /** The token of a fork's workflow can't write. */
  | { kind: 'pull'; pull: number; isFromFork: boolean }
  | { kind: 'comment'; thread: number; url: string; requester: string; botName: string; openPull: number | null }
  | { kind: 'push'; branch: string; issues?: IssueSettings };

/** One runner's work. */
export interface PlannedJob {
  target: string[];
  runner: string;
  shard: { index: number; count: number };
  /** Null is the snippet. */
  suites: (PlannedSuite | null)[];
}

export interface Plan extends Pick<RunPlan, 'request' | 'layout' | 'resultNotes'> {
  cause: Cause;
  /** The range of a push, whose ends are the request's sides, or of `bisect`, whose request has none. */
  range: { commits: string[]; threshold: number } | null;
  jobs: PlannedJob[];
  /** The suites that were refused, on some target at least. A regression in one would go unseen. */
  leftOut: { failsOnWorse: boolean }[];
}

export function suitesOn(jobs: PlannedJob[], target: string[]): PlannedJob['suites'] {
  return jobs.find((job) => formatTarget(job.target) === formatTarget(target))?.suites ?? [];
}

export const encodePlan = (plan: Plan): string => gzipSync(JSON.stringify(plan)).toString('base64');

export function checkSize(plan: Plan): Plan {
  if (encodePlan(plan).length <= MAX_BYTES) return plan;
  throw new Refusal(
    'Nothing was run: the snippet, the configuration and the commits are together too large to pass from job to job. Shorten one of them.',
  );
}

export function decodePlan(text: string | undefined): Plan {
  if (!text) throw new InputError('The input plan is empty. If the job that plans has failed, its log says why.');
  try {
    return JSON.parse(gunzipSync(Buffer.from(text, 'base64')).toString());
  } catch {
    throw new InputError('The input plan: expected the output of the step `plan`.');
  }
}
