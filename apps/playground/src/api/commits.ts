import { diff, totalsOf } from '../git/diff.js';
import { isTreePath } from '../git/write-commit.js';
import { changeJson, commitJson } from '../json/commit.js';
import type { Json } from '../json/fields.js';
import { simplePullJson } from '../json/pull.js';
import { compareRevisions } from '../model/compare-revisions.js';
import { emailOf } from '../model/identity.js';
import { encodePath, repositoryApi, repositoryPage } from '../model/links.js';
import type { Model } from '../model/model.js';
import { isPull, type PullRecord, type RepositoryRecord } from '../model/records.js';
import { found, Refusal } from '../refusal.js';
import { readableRepository } from './access.js';
import type { Endpoints } from './endpoint.js';
import { listAnswer, pageOf } from './paging.js';

export const mostCommitsUnpaged = 250;
const mostFilesUnpaged = 300;

export const commitEndpoints: Endpoints = {
  'GET /repos/:owner/:repo/commits': async (call) => {
    const repository = readableRepository(call, 'contents');
    const start = found(await repository.git.resolve(call.query.sha || repository.defaultBranch));
    const path = call.query.path?.replace(/^\/|\/$/g, '');
    if (path && !isTreePath(path)) return { body: [] };
    const { author } = call.query;
    const account = call.model.account(author ?? '');
    const filters = author ? ['--fixed-strings', `--author=<${account ? emailOf(account) : author}>`] : [];
    const ids = await repository.git.commitIds([...filters, start, '--', ...(path ? [path] : [])]);
    const { items, headers } = pageOf(call, ids);
    return { headers, body: await commitsJson(call.model, repository, items) };
  },

  'GET /repos/:owner/:repo/commits/*': async (call) => {
    const { model } = call;
    const repository = readableRepository(call, 'contents');
    const sha = await knownCommit(repository, call.param('*'));
    const commit = await repository.git.commit(sha);
    const changes = await diff(repository.git, commit.parents[0], sha);
    const totals = totalsOf(changes);
    const { items, headers } = pageOf(call, changes, mostFilesUnpaged);
    const body = {
      ...commitJson(model, repository, commit),
      stats: { ...totals, total: totals.additions + totals.deletions },
      files: items.map((change) => changeJson(model, repository, sha, change)),
    };
    return { headers, body };
  },

  'GET /repos/:owner/:repo/commits/:ref/pulls': async (call) => {
    const repository = readableRepository(call, 'pull_requests');
    const sha = await knownCommit(repository, call.param('ref'));
    const hasLanded = await repository.git.isAncestor(sha, `refs/heads/${repository.defaultBranch}`);
    const isAssociated = ({ pull, closedAt }: PullRecord): boolean =>
      pull.merged?.introduced.includes(sha) ||
      (!hasLanded && (pull.merged !== null || !closedAt) && pull.comparison.commitIds.includes(sha));
    const pulls = repository.threads.filter(isPull).filter(isAssociated);
    return listAnswer(pageOf(call, pulls), (thread) => simplePullJson(call.model, thread));
  },

  'GET /repos/:owner/:repo/compare/*': async (call) => {
    const { model, query } = call;
    const repository = readableRepository(call, 'contents');
    const { base, head, mergeBase, commitIds, changes } = await compareRevisions(model, repository, call.param('*'));
    const ahead = commitIds.length;
    const behind = (await repository.git.commitIds([`${head}..${base}`])).length;
    const isPaged = query.page !== undefined || query.per_page !== undefined;
    const { items, headers } = isPaged
      ? pageOf(call, commitIds, mostCommitsUnpaged)
      : { items: commitIds.slice(-mostCommitsUnpaged), headers: {} };
    const files = Number(query.page) > 1 ? undefined : changes.slice(0, mostFilesUnpaged);
    const range = `/compare/${encodePath(call.param('*'))}`;
    const page = repositoryPage(model, repository);
    const body = {
      url: repositoryApi(model, repository) + range,
      html_url: page + range,
      permalink_url: `${page}/compare/${base}...${head}`,
      diff_url: `${page}${range}.diff`,
      patch_url: `${page}${range}.patch`,
      base_commit: commitJson(model, repository, await repository.git.commit(base)),
      merge_base_commit: commitJson(model, repository, await repository.git.commit(mergeBase)),
      status: relation(ahead, behind),
      ahead_by: ahead,
      behind_by: behind,
      total_commits: ahead,
      commits: await commitsJson(model, repository, items),
      files: files?.map((change) => changeJson(model, repository, head, change)),
    };
    return { headers, body };
  },
};

export async function commitsJson(model: Model, repository: RepositoryRecord, ids: string[]): Promise<Json[]> {
  return (await repository.git.commits(ids)).map((commit) => commitJson(model, repository, commit));
}

async function knownCommit(repository: RepositoryRecord, revision: string): Promise<string> {
  const sha = await repository.git.resolve(revision);
  if (sha === null) throw new Refusal(422, `No commit found for SHA: ${revision}`);
  return sha;
}

function relation(ahead: number, behind: number): string {
  if (ahead > 0) return behind > 0 ? 'diverged' : 'ahead';
  return behind > 0 ? 'behind' : 'identical';
}
