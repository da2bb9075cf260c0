import type { Regression, ReplyOf, Repository } from '@perfbot/contracts/api';
import { formatCount, metricLabel, verdictWords, visibleLine } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { describeJob, isOver, jobName, RunOrigin, toneOf } from './parts/job-status.js';
import { RepositoryHeading, type RepositoryInput } from './parts/repository-heading.js';
import { Badge, Empty, Loaded } from './parts/states.js';
import { Ago, Commit, formatChange, Name } from './parts/text.js';
import { historyPath, nameOf, pullUrl, repositoryPath, runPath } from './urls.js';
import { IDLE_REFRESH_MS, useApi } from './use-api.js';
import { useQuery } from './use-query.js';

export function RepositoryPage({ repository, botName }: RepositoryInput): VNode {
  const { owner, name } = nameOf(repository);
  const before = Number(useQuery('before')[0]) || undefined;
  const runs = useApi('listRuns', { owner, name, before }, (reply) =>
    reply.runs.every(({ jobs }) => jobs.every(isOver)) ? IDLE_REFRESH_MS : 2000,
  );
  return (
    <>
      <RepositoryHeading repository={repository} tab="runs" />
      <h2>Open regressions</h2>
      <Loaded asked={useApi('listRegressions', { owner, name }, () => IDLE_REFRESH_MS)}>
        {({ regressions, count }) => (
          <>
            {count === 0 && <p class="muted">None.</p>}
            {count > 0 && <ul class="card rows">{regressions.map((one) => regressionRow(repository, one))}</ul>}
            {count > regressions.length && <p class="muted">And {formatCount(count - regressions.length)} older.</p>}
          </>
        )}
      </Loaded>
      <h2>{before ? 'Older runs' : 'Recent runs'}</h2>
      <Loaded asked={runs}>
        {(reply) => (
          <>
            {reply.runs.length === 0 ? (
              <Empty title="No runs">
                Comment <code>@{botName}</code> on a pull request to start one.
              </Empty>
            ) : (
              <ul class="card rows">{reply.runs.map(runRow)}</ul>
            )}
            <nav class="pager" aria-label="Pages">
              {before && (
                <a class="button" href={repositoryPath(repository)}>
                  Newest
                </a>
              )}
              {reply.next !== null && (
                <a class="button" href={`?before=${reply.next}`}>
                  Older
                </a>
              )}
            </nav>
          </>
        )}
      </Loaded>
    </>
  );
}

function runRow(run: ReplyOf<'listRuns'>['runs'][number]): VNode {
  return (
    <li key={run.id} class="columns">
      <div>
        <a class="subject" href={runPath(run)}>
          Run {run.id}
        </a>
        <p class="muted small dotted">
          <RunOrigin run={run} />
          <Commit repository={run.repository} commit={run.sides.at(-1)?.commit ?? ''} />
        </p>
      </div>
      <ul class="outcomes">
        {run.jobs.map((job) => (
          <li key={job.id}>
            <a class={`state ${toneOf(job)}`} href={runPath(run, job)}>
              {describeJob(job)}
            </a>
            <p class="muted small under-state">{jobName(job)}</p>
          </li>
        ))}
      </ul>
      <div class="muted small">
        <Ago at={run.createdAt} />
      </div>
    </li>
  );
}

function regressionRow(repository: Repository, regression: Regression): VNode {
  const { id, title, branch, baseCommit, headCommit, isNarrowed, pull, issue, changes, changeCount } = regression;
  return (
    <li key={id} class="columns">
      <div>
        <bdi class="subject">{isNarrowed ? visibleLine(title) || 'One commit' : 'Somewhere in a range of commits'}</bdi>
        <p class="muted small dotted">
          <span>
            {!isNarrowed && [<Commit key="base" repository={repository} commit={baseCommit} />, ' to ']}
            <Commit repository={repository} commit={headCommit} /> on <Name text={branch} />
          </span>
          {pull !== null && <a href={pullUrl(repository, pull)}>PR #{pull}</a>}
          {issue && <a href={issue.url}>Issue #{issue.number}</a>}
        </p>
      </div>
      <ul class="outcomes">
        {changes.map(({ chart, machine, result }) => (
          <li key={chart.id}>
            <a href={historyPath(repository, chart)}>
              <Name text={chart.benchmark} />
            </a>{' '}
            <Badge tone="bad">
              {result.ratio !== null && formatChange(result.ratio)} {verdictWords(result)}
            </Badge>
            <p class="muted small">
              {metricLabel(chart.metric) ?? visibleLine(chart.metric)} on {visibleLine(machine)}
            </p>
          </li>
        ))}
        {changeCount > changes.length && (
          <li class="muted small">And {formatCount(changeCount - changes.length)} more</li>
        )}
      </ul>
      <div class="muted small">
        <Ago at={regression.foundAt} />
      </div>
    </li>
  );
}
