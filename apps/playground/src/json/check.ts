import { repositoryApi, repositoryPage } from '../model/links.js';
import type { Model } from '../model/model.js';
import { type CheckRunRecord, isPull, latestCheckRuns, type RepositoryRecord } from '../model/records.js';
import { appJson } from './app.js';
import { type Json, nodeId, timestamp } from './fields.js';

export function checkRunJson(model: Model, run: CheckRunRecord): Json {
  const url = `${repositoryApi(model, run.repository)}/check-runs/${run.id}`;
  return {
    id: run.id,
    node_id: nodeId('CheckRun', run.id),
    name: run.name,
    head_sha: run.commit,
    external_id: run.externalId,
    url,
    html_url: `${repositoryPage(model, run.repository)}/commit/${run.commit}#check-${run.id}`,
    details_url: run.detailsUrl ?? model.url,
    status: run.status,
    conclusion: run.conclusion,
    started_at: timestamp(run.startedAt),
    completed_at: run.completedAt && timestamp(run.completedAt),
    output: {
      title: run.title,
      summary: run.summary,
      text: null,
      annotations_count: 0,
      annotations_url: `${url}/annotations`,
    },
    check_suite: { id: run.suiteId },
    app: appJson(model),
    pull_requests: pullsJson(model, run.repository, run.commit),
  };
}

/** The suite of a check run, just after someone has asked for it again. */
export async function checkSuiteJson(
  model: Model,
  { repository, commit, suiteId, startedAt }: CheckRunRecord,
): Promise<Json> {
  const url = `${repositoryApi(model, repository)}/check-suites/${suiteId}`;
  const { tree, message, author, committer } = await repository.git.commit(commit);
  return {
    id: suiteId,
    node_id: nodeId('CheckSuite', suiteId),
    head_branch: [...(await repository.git.branches())].find(([, tip]) => tip === commit)?.[0] ?? null,
    head_sha: commit,
    before: null,
    after: commit,
    status: 'queued',
    conclusion: null,
    url,
    check_runs_url: `${url}/check-runs`,
    latest_check_runs_count: latestCheckRuns(repository, commit).length,
    head_commit: {
      id: commit,
      tree_id: tree,
      message,
      timestamp: timestamp(committer.date),
      author: { name: author.name, email: author.email },
      committer: { name: committer.name, email: committer.email },
    },
    app: appJson(model),
    pull_requests: pullsJson(model, repository, commit),
    created_at: timestamp(startedAt),
    updated_at: timestamp(new Date()),
  };
}

/** As on GitHub, a fork's pull request is left out. */
function pullsJson(model: Model, repository: RepositoryRecord, commit: string): Json[] {
  const url = repositoryApi(model, repository);
  const side = ({ branch, sha }: { branch: string; sha: string }): Json => ({
    ref: branch,
    sha,
    repo: { id: repository.id, name: repository.name, url },
  });
  return repository.threads
    .filter(isPull)
    .filter(({ pull, closedAt }) => !closedAt && pull.head.repository === repository && pull.head.sha === commit)
    .map(({ number, pull }) => ({
      id: pull.id,
      number,
      url: `${url}/pulls/${number}`,
      head: side(pull.head),
      base: side(pull.base),
    }));
}
