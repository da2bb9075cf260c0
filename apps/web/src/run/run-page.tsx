import type { Side } from '@perfbot/contracts';
import type { Job, Run } from '@perfbot/contracts/api';
import { visibleBlock } from '@perfbot/report/wording';
import type { ComponentChildren, VNode } from 'preact';
import { describeJob, isOver, jobName, RunOrigin, toneOf } from '../parts/job-status.js';
import { CodeBlock } from '../parts/scroller.js';
import { Loaded } from '../parts/states.js';
import { Ago, Commit, Name } from '../parts/text.js';
import { fullNameOf, repositoryPath, runPath } from '../urls.js';
import { useApi } from '../use-api.js';
import { useQuery } from '../use-query.js';
import { JobPanel } from './job-panel.js';

const REFRESH_MS = 1000;

export function RunPage({ link }: { link: string }): VNode {
  const [chosen, choose] = useQuery('job');
  return (
    <Loaded asked={useApi('getRun', { link }, ({ jobs }) => (jobs.every(isOver) ? null : REFRESH_MS))}>
      {(run) => {
        const job = run.jobs.find(({ id }) => String(id) === chosen) ?? run.jobs[0];
        return (
          <>
            <RunHeading run={run} />
            {run.jobs.length > 1 && (
              <nav class="jobs" aria-label="Jobs">
                {run.jobs.map((one) => jobTab(run, one, one === job, choose))}
              </nav>
            )}
            {job && <JobPanel key={job.id} job={job} run={run} />}
          </>
        );
      }}
    </Loaded>
  );
}

function RunHeading({ run }: { run: Run }): VNode {
  const { repository, command, snippet } = run;
  const [base, ...heads] = run.sides.map(({ commit, label }: Side): ComponentChildren => {
    const id = <Commit repository={repository} commit={commit} />;
    return commit.startsWith(label) ? id : [<bdi key="label">{visibleBlock(label)}</bdi>, ' ', id];
  });
  return (
    <header class="heading">
      <h1>
        <a class="muted" href={repositoryPath(repository)}>
          {fullNameOf(repository)}
        </a>
        <span class="muted"> / </span>
        <span class="whole">Run {run.id}</span>
      </h1>
      <p class="muted dotted">
        <span>
          {heads.length === 0 ? [base, ' alone'] : [heads.map((head, at) => [at > 0 && ', ', head]), ' against ', base]}
        </span>
        <RunOrigin run={run} />
        <Ago at={run.createdAt} />
      </p>
      {command && (
        <details class="command">
          <summary>
            <Name text={command.text} />
            {snippet && ' and its snippet'}
          </summary>
          {snippet && <CodeBlock label="Snippet" text={snippet.code} />}
          <a class="small" href={command.url}>
            See the comment
          </a>
        </details>
      )}
    </header>
  );
}

function jobTab(run: Run, job: Job, isChosen: boolean, choose: (id: string) => void): VNode {
  const onClick = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    choose(String(job.id));
  };
  return (
    <a key={job.id} href={runPath(run, job)} aria-current={isChosen && 'page'} onClick={onClick}>
      <strong>{jobName(job)}</strong>
      <span class={`state small ${toneOf(job)}`}>{describeJob(job)}</span>
    </a>
  );
}
