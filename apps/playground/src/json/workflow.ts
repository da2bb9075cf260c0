import { crc32 } from 'node:zlib';
import { repositoryApi, repositoryPage } from '../model/links.js';
import type { Model } from '../model/model.js';
import type { RepositoryRecord } from '../model/records.js';
import type { WorkflowRunRecord } from '../model/workflow-runs.js';
import { type Json, nodeId, timestamp, urlFields } from './fields.js';
import { repositoryJson } from './repository.js';

export function workflowJson(model: Model, repository: RepositoryRecord, path: string): Json {
  const [id, page, time] = [crc32(path), repositoryPage(model, repository), timestamp(repository.createdAt)];
  return {
    ...{ id, node_id: nodeId('Workflow', id), name: path, path, state: 'active', created_at: time, updated_at: time },
    url: `${repositoryApi(model, repository)}/actions/workflows/${id}`,
    ...urlFields(page, { html: `/blob/${repository.defaultBranch}/${path}`, badge: `/workflows/${id}/badge.svg` }),
  };
}

export function workflowRunJson(model: Model, run: WorkflowRunRecord): Json {
  const { id, path, conclusion } = run;
  const [api, time] = [repositoryApi(model, run.repository), timestamp(run.createdAt)];
  const [url, repository] = [`${api}/actions/runs/${id}`, repositoryJson(model, run.repository)];
  return {
    ...{ id, node_id: nodeId('WorkflowRun', id), display_title: run.title, path, workflow_id: crc32(path) },
    ...{ event: 'workflow_dispatch', status: conclusion ? 'completed' : 'in_progress', conclusion },
    ...{ run_number: model.workflowRuns.indexOf(run) + 1, run_attempt: 1, created_at: time, updated_at: time },
    ...{ head_branch: run.branch, head_sha: run.commit, head_commit: null, pull_requests: [] },
    ...{ repository, head_repository: repository, url },
    ...urlFields(url, { jobs: '/jobs', logs: '/logs', cancel: '/cancel', rerun: '/rerun', artifacts: '/artifacts' }),
    ...urlFields(api, { check_suite: `/check-suites/${id}`, workflow: `/actions/workflows/${crc32(path)}` }),
    html_url: `${repositoryPage(model, run.repository)}/actions/runs/${id}`,
  };
}
