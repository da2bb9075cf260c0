import type { GitCommit, Signature } from '../git/bare-repository.js';
import type { FileChange } from '../git/diff.js';
import { accountOf } from '../model/identity.js';
import { encodePath, repositoryApi, repositoryPage } from '../model/links.js';
import type { Model } from '../model/model.js';
import type { RepositoryRecord } from '../model/records.js';
import { accountJson } from './account.js';
import { type Json, nodeId, timestamp } from './fields.js';

export function commitJson(model: Model, repository: RepositoryRecord, commit: GitCommit): Json {
  const { sha, node_id, html_url, parents, ...inner } = gitCommitJson(model, repository, commit);
  const url = `${repositoryApi(model, repository)}/commits/${commit.sha}`;
  const account = ({ email }: Signature): Json | null => {
    const known = accountOf(model, email);
    return known ? accountJson(model, known) : null;
  };
  return {
    sha,
    node_id,
    url,
    html_url,
    comments_url: `${url}/comments`,
    commit: { ...inner, comment_count: 0 },
    author: account(commit.author),
    committer: account(commit.committer),
    parents,
  };
}

export function gitCommitJson(model: Model, repository: RepositoryRecord, commit: GitCommit): Json {
  const root = repositoryApi(model, repository);
  const page = repositoryPage(model, repository);
  const signature = ({ name, email, date }: Signature): Json => ({ name, email, date: timestamp(date) });
  return {
    sha: commit.sha,
    node_id: nodeId('Commit', commit.sha),
    url: `${root}/git/commits/${commit.sha}`,
    html_url: `${page}/commit/${commit.sha}`,
    author: signature(commit.author),
    committer: signature(commit.committer),
    message: commit.message,
    tree: { sha: commit.tree, url: `${root}/git/trees/${commit.tree}` },
    parents: commit.parents.map((sha) => ({ sha, url: `${root}/commits/${sha}`, html_url: `${page}/commit/${sha}` })),
    verification: { verified: false, reason: 'unsigned', signature: null, payload: null, verified_at: null },
  };
}

export function changeJson(model: Model, repository: RepositoryRecord, commit: string, change: FileChange): Json {
  const page = repositoryPage(model, repository);
  const path = encodePath(change.path);
  return {
    sha: change.blob,
    filename: change.path,
    previous_filename: change.previousPath ?? undefined,
    status: change.status,
    additions: change.additions,
    deletions: change.deletions,
    changes: change.additions + change.deletions,
    patch: change.patch || undefined,
    blob_url: `${page}/blob/${commit}/${path}`,
    raw_url: `${page}/raw/${commit}/${path}`,
    contents_url: `${repositoryApi(model, repository)}/contents/${path}?ref=${commit}`,
  };
}
