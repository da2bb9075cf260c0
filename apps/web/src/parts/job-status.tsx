import type { Verdict } from '@perfbot/contracts';
import type { Job, RunReference, Step } from '@perfbot/contracts/api';
import { capitalize, formatDuration, visibleLine } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { pullUrl } from '../urls.js';
import type { Tone } from './states.js';
import { Name } from './text.js';

export const VERDICT_TONES: Record<Verdict, Tone> = {
  worse: 'bad',
  better: 'good',
  failed: 'bad',
  inconclusive: 'warn',
  skipped: 'warn',
  same: 'plain',
  added: 'plain',
  removed: 'plain',
};

const STEP_LABELS: Record<Step, string> = {
  prepare: 'Preparing',
  fetch: 'Fetching',
  build: 'Building',
  compile: 'Compiling the benchmarks',
  measure: 'Measuring',
  profile: 'Profiling',
  upload: 'Uploading',
};

const ORIGINS: Record<string, string> = {
  pull_request: 'for a pull request',
  push: 'for a push',
  schedule: 'on schedule',
  bisect: 'to find a change',
  backfill: 'to fill in history',
};

type Standing = Pick<Job, 'state' | 'place'> & Partial<Job>;

export const isOver = ({ state }: Standing): boolean => state !== 'queued' && state !== 'running';

export const targetName = (target: string[]): string => target.join('_') || 'any worker';

export function jobName({ suite, target }: Job): string {
  return `${suite === null ? 'Snippet' : visibleLine(suite)} on ${targetName(target)}`;
}

export function toneOf({ state, place, machineWait, verdict }: Standing): Tone {
  if (machineWait?.isBooting) return 'busy';
  if (state === 'queued') return place === null ? 'warn' : 'plain';
  if (state === 'running') return 'busy';
  return verdict ? VERDICT_TONES[verdict] : state === 'failed' ? 'bad' : 'plain';
}

export function describeJob({ state, place, machineWait, progress, headline, reason }: Standing): string {
  if (machineWait) return machineWait.text;
  if (state === 'queued' && reason) return 'Waiting for the queue';
  if (state === 'queued') return place === null ? 'Waiting: its workers are away' : `Queued, number ${place} in line`;
  if (state !== 'running' || !progress) return headline ?? capitalize(state);
  const { step, subject, done, total } = progress;
  if (total > 0) return `${STEP_LABELS[step]}, ${done} of ${total} done`;
  return step === 'fetch' || step === 'build' ? `${STEP_LABELS[step]} ${visibleLine(subject)}` : STEP_LABELS[step];
}

/** Coarse, because it is an estimate. Null where there is none. */
export function describeTimeLeft(job: Pick<Job, 'state' | 'machineWait' | 'secondsLeft' | 'isOverdue'>): string | null {
  const { state, machineWait, secondsLeft: seconds, isOverdue } = job;
  if (isOverdue) return `${state === 'queued' && !machineWait ? 'a job ahead is ' : ''}taking longer than expected`;
  if (seconds === null) return null;
  const grain = seconds < 60 ? 5 : 60;
  return `about ${formatDuration(Math.max(1, Math.round(seconds / grain)) * grain)} left`;
}

/** Such as "PR #3, for octocat". */
export function RunOrigin({ run }: { run: RunReference }): VNode {
  const { repository, pull, branch, requester, origin } = run;
  return (
    <span>
      {pull !== null && <a href={pullUrl(repository, pull)}>PR #{pull}</a>}
      {pull === null && branch !== null && <Name text={branch} />}
      {(pull !== null || branch !== null) && ', '}
      {requester === null ? (ORIGINS[origin] ?? origin) : `asked by ${requester}`}
    </span>
  );
}
