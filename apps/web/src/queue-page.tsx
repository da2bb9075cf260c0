import type { OnDemand, QueuedJob, Worker } from '@perfbot/contracts/api';
import { capitalize, formatCount } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { describeJob, describeTimeLeft, jobName, RunOrigin, targetName, toneOf } from './parts/job-status.js';
import { Badge, Empty, Loaded, type Tone } from './parts/states.js';
import { Ago } from './parts/text.js';
import { fullNameOf, runPath } from './urls.js';
import { useApi } from './use-api.js';

const REFRESH_MS = 2000;
const WORKER_TONES: Record<Worker['state'], Tone> = { idle: 'good', busy: 'busy', away: 'warn' };
const MACHINE_TONES: Record<OnDemand['machines'][number]['state'], Tone> = {
  booting: 'plain',
  running: 'busy',
  removing: 'plain',
};

export function QueuePage(): VNode {
  return (
    <>
      <header class="heading">
        <h1>Queue</h1>
      </header>
      <Loaded asked={useApi('getQueue', {}, () => REFRESH_MS)}>
        {({ jobs, moreJobs, workers, declaredTargets, onDemand }) => (
          <>
            {jobs.length === 0 && <Empty title="Nothing runs or waits" />}
            <Jobs title="Running" jobs={jobs.filter(({ state }) => state === 'running')} />
            <Jobs title="Waiting" jobs={jobs.filter(({ state }) => state === 'queued')} />
            {moreJobs > 0 && <p class="muted small">And {formatCount(moreJobs)} more.</p>}
            {onDemand && <Machines {...onDemand} />}
            <h2>
              Workers <span class="count">{formatCount(workers.length)}</span>
            </h2>
            {workers.length === 0 ? (
              <Empty title="No worker has connected">
                {onDemand ? 'Each job gets a machine of its own.' : 'Jobs wait until one does.'}
              </Empty>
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

function Machines({ machines, maxMachines, hours, hoursPerDay, targets }: OnDemand): VNode {
  return (
    <section>
      <h2>
        Machines <span class="count">{formatCount(machines.length)}</span>
      </h2>
      {machines.length > 0 && <ul class="card rows">{machines.map(machineRow)}</ul>}
      <p class="muted small">
        Up to {formatCount(maxMachines)} at once. They have used {hours.toFixed(1)} of their {hoursPerDay} hours in the
        last day.
      </p>
      {targets.length > 0 && <p class="muted small">Made on demand: {targets.map(targetName).join(', ')}.</p>}
    </section>
  );
}

function machineRow({ name, provider, tags, state, createdAt }: OnDemand['machines'][number]): VNode {
  return (
    <li key={name} class="columns">
      <div>
        <span class="subject">{name}</span> <Badge tone={MACHINE_TONES[state]}>{capitalize(state)}</Badge>
      </div>
      <div>
        {tagLine(tags)}
        <p class="muted small">from {provider}</p>
      </div>
      <div class="muted small">
        Made <Ago at={createdAt} />
      </div>
    </li>
  );
}

function tagLine(tags: string[]): VNode {
  return (
    <p key={tags.join()} class="tags">
      {tags.map((tag) => (
        <code key={tag}>{tag}</code>
      ))}
    </p>
  );
}

function workerRow({ name, tagSets, state, seenAt }: Worker): VNode {
  return (
    <li key={name} class="columns">
      <div>
        <span class="subject">{name}</span> <Badge tone={WORKER_TONES[state]}>{capitalize(state)}</Badge>
      </div>
      <div>{tagSets.map(tagLine)}</div>
      <div class="muted small">
        Heard <Ago at={seenAt} />
      </div>
    </li>
  );
}
