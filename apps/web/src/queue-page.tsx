import type { QueuedJob, Worker } from '@perfbot/contracts/api';
import { capitalize, formatCount } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { describeJob, describeTimeLeft, jobName, RunOrigin, targetName, toneOf } from './parts/job-status.js';
import { Badge, Empty, Loaded, type Tone } from './parts/states.js';
import { Ago } from './parts/text.js';
import { fullNameOf, runPath } from './urls.js';
import { useApi } from './use-api.js';

const REFRESH_MS = 2000;
const WORKER_TONES: Record<Worker['state'], Tone> = { idle: 'good', busy: 'busy', away: 'warn' };

export function QueuePage(): VNode {
  return (
    <>
      <header class="heading">
        <h1>Queue</h1>
      </header>
      <Loaded asked={useApi('getQueue', {}, () => REFRESH_MS)}>
        {({ jobs, moreJobs, workers, declaredTargets }) => (
          <>
            {jobs.length === 0 && <Empty title="Nothing runs or waits" />}
            <Jobs title="Running" jobs={jobs.filter(({ state }) => state === 'running')} />
            <Jobs title="Waiting" jobs={jobs.filter(({ state }) => state === 'queued')} />
            {moreJobs > 0 && <p class="muted small">And {formatCount(moreJobs)} more.</p>}
            <h2>
              Workers <span class="count">{formatCount(workers.length)}</span>
            </h2>
            {workers.length === 0 ? (
              <Empty title="No worker has connected">Jobs wait until one does.</Empty>
            ) : (
              <ul class="card rows">{workers.map(workerRow)}</ul>
            )}
            {declaredTargets.length > 0 && (
              <p class="muted small">Also accepted, with no worker: {declaredTargets.map(targetName).join(', ')}.</p>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

function Jobs({ title, jobs }: { title: string; jobs: QueuedJob[] }): VNode | null {
  if (jobs.length === 0) return null;
  return (
    <section>
      <h2>
        {title} <span class="count">{formatCount(jobs.length)}</span>
      </h2>
      <ul class="card rows">{jobs.map(jobRow)}</ul>
    </section>
  );
}

function jobRow(queued: QueuedJob, position: number): VNode {
  const { details, target, worker } = queued;
  return (
    <li key={details?.job.id ?? `hidden ${position}`} class="columns">
      <div>
        {details ? (
          <a class="subject" href={runPath(details.run, details.job)}>
            {fullNameOf(details.run.repository)}, run {details.run.id}
          </a>
        ) : (
          <span class="subject muted">Another job</span>
        )}
        <p class="muted small dotted">
          <span>{details ? jobName(details.job) : `On ${targetName(target)}`}</span>
          {details && <RunOrigin run={details.run} />}
        </p>
      </div>
      <div>
        <span class={`state ${toneOf(queued)}`}>{describeJob(details?.job ?? queued)}</span>
        {worker && <p class="muted small under-state">on {worker}</p>}
      </div>
      <div class="muted small">{capitalize(describeTimeLeft(queued) ?? '')}</div>
    </li>
  );
}

function workerRow({ name, tagSets, state, seenAt }: Worker): VNode {
  return (
    <li key={name} class="columns">
      <div>
        <span class="subject">{name}</span> <Badge tone={WORKER_TONES[state]}>{capitalize(state)}</Badge>
      </div>
      <div>
        {tagSets.map((tags) => (
          <p key={tags.join()} class="tags">
            {tags.map((tag) => (
              <code key={tag}>{tag}</code>
            ))}
          </p>
        ))}
      </div>
      <div class="muted small">
        Heard <Ago at={seenAt} />
      </div>
    </li>
  );
}
