import { repositoryApi, repositoryPage } from '../model/links.js';
import type { Model } from '../model/model.js';
import type { Activity, RepositoryRecord } from '../model/records.js';
import { accountJson } from './account.js';
import { type Json, nodeId, timestamp, urlFields } from './fields.js';

const paths = {
  archive: '/{archive_format}{/ref}',
  assignees: '/assignees{/user}',
  blobs: '/git/blobs{/sha}',
  branches: '/branches{/branch}',
  collaborators: '/collaborators{/collaborator}',
  comments: '/comments{/number}',
  commits: '/commits{/sha}',
  compare: '/compare/{base}...{head}',
  contents: '/contents/{+path}',
  contributors: '/contributors',
  deployments: '/deployments',
  downloads: '/downloads',
  events: '/events',
  forks: '/forks',
  git_commits: '/git/commits{/sha}',
  git_refs: '/git/refs{/sha}',
  git_tags: '/git/tags{/sha}',
  hooks: '/hooks',
  issue_comment: '/issues/comments{/number}',
  issue_events: '/issues/events{/number}',
  issues: '/issues{/number}',
  keys: '/keys{/key_id}',
  labels: '/labels{/name}',
  languages: '/languages',
  merges: '/merges',
  milestones: '/milestones{/number}',
  notifications: '/notifications{?since,all,participating}',
  pulls: '/pulls{/number}',
  releases: '/releases{/id}',
  stargazers: '/stargazers',
  statuses: '/statuses/{sha}',
  subscribers: '/subscribers',
  subscription: '/subscription',
  tags: '/tags',
  teams: '/teams',
  trees: '/git/trees{/sha}',
};

export function repositoryJson(model: Model, repository: RepositoryRecord): Json {
  const url = repositoryApi(model, repository);
  const page = repositoryPage(model, repository);
  const { hostname } = new URL(page);
  const openIssues = repository.threads.filter((thread) => !thread.closedAt).length;
  const forks = [...model.repositories.values()].filter((other) => other.parent === repository).length;
  const pushedAt = timestamp(repository.activity.at(-1)?.createdAt ?? repository.createdAt);
  return {
    id: repository.id,
    node_id: nodeId('Repository', repository.id),
    name: repository.name,
    full_name: repository.fullName,
    owner: accountJson(model, repository.owner),
    private: repository.private,
    visibility: repository.private ? 'private' : 'public',
    fork: repository.parent !== null,
    default_branch: repository.defaultBranch,
    url,
    ...urlFields(url, paths),
    html_url: page,
    clone_url: `${page}.git`,
    svn_url: page,
    git_url: `git://${hostname}/${repository.fullName}.git`,
    ssh_url: `git@${hostname}:${repository.fullName}.git`,
    mirror_url: null,
    description: null,
    homepage: null,
    language: null,
    license: null,
    topics: [],
    archived: false,
    disabled: false,
    has_issues: repository.hasIssues,
    has_discussions: false,
    has_downloads: false,
    has_pages: false,
    has_projects: false,
    has_wiki: false,
    forks,
    forks_count: forks,
    open_issues: openIssues,
    open_issues_count: openIssues,
    size: 0,
    stargazers_count: 0,
    watchers: 0,
    watchers_count: 0,
    created_at: timestamp(repository.createdAt),
    updated_at: pushedAt,
    pushed_at: pushedAt,
  };
}

export function fullRepositoryJson(model: Model, repository: RepositoryRecord): Json {
  const json = repositoryJson(model, repository);
  const parent = repository.parent ? repositoryJson(model, repository.parent) : undefined;
  return { ...json, network_count: json.forks, subscribers_count: 0, parent };
}

export function activityJson(model: Model, activity: Activity): Json {
  return {
    id: activity.id,
    node_id: nodeId('Push', activity.id),
    activity_type: activity.type,
    ref: activity.ref,
    before: activity.before,
    after: activity.after,
    actor: accountJson(model, activity.actor),
    timestamp: timestamp(activity.createdAt),
  };
}
