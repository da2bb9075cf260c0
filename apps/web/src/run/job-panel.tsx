import type { Job, Run } from '@perfbot/contracts/api';
import { formatDuration } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { describeJob, describeTimeLeft, isOver, jobName, toneOf } from '../parts/job-status.js';
import { Markdown } from '../parts/markdown.js';
import { Loaded } from '../parts/states.js';
import { useApi } from '../use-api.js';
import { Downloads } from './downloads.js';
import { LogView } from './log-view.js';
import { Environment, Findings } from './report-view.js';
import { Steps } from './steps.js';

export function JobPanel({ job, run }: { job: Job; run: Run }): VNode {
  const hasFiles = job.attempt > 0 && job.filesRemovedAt === null;
  const hasReport = hasFiles && job.headline !== null;
  const asked = useApi('getReport', hasReport ? { link: job.link } : null);
  return (
    <>
      <section class="card status">
        <div>
          <h2 class={`state ${toneOf(job)}`} aria-live="polite">
            {describeJob(job)}
          </h2>
          <p class="muted small dotted">
            {factsOf(job, run).map((fact) => (
              <span key={fact}>{fact}</span>
            ))}
          </p>
        </div>
        <Steps job={job} />
      </section>
      {job.reason && (
        <div class={`notice ${toneOf(job)}`}>
          <Markdown text={job.reason} />
        </div>
      )}
      {hasReport && <Loaded asked={asked}>{(report) => <Findings job={job} report={report} />}</Loaded>}
      {job.filesRemovedAt && (
        <p class="notice">Its report, log and files expired on {job.filesRemovedAt.slice(0, 10)}.</p>
      )}
      {hasFiles && <LogView job={job} />}
      {isOver(job) && hasFiles && (
        <div class="halves">
          <Downloads job={job} />
          {asked.reply && <Environment report={asked.reply} />}
        </div>
      )}
    </>
  );
}

function factsOf(job: Job, run: Run): string[] {
  const { worker, attempt, startedAt, endedAt } = job;
  const between = (from: string, to: string): string => formatDuration((Date.parse(to) - Date.parse(from)) / 1000);
  return [
    jobName(job),
    worker && `worker ${worker}`,
    attempt > 1 && `attempt ${attempt}`,
    startedAt && `waited ${between(run.createdAt, startedAt)}`,
    startedAt && endedAt && `took ${between(startedAt, endedAt)}`,
    describeTimeLeft(job),
  ].filter((fact) => typeof fact === 'string');
}
