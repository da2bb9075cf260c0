import type { TreeEntry } from '../git/bare-repository.js';
import { readSubmodules } from '../git/submodules.js';
import { isTreePath } from '../git/write-commit.js';
import type { Json } from '../json/fields.js';
import { encodePath, repositoryApi, repositoryPage } from '../model/links.js';
import type { Model } from '../model/model.js';
import type { RepositoryRecord } from '../model/records.js';
import { found } from '../refusal.js';
import { readableRepository } from './access.js';
import type { Answer, Call, Endpoints } from './endpoint.js';

const largestInlineFile = 1024 * 1024;

export const contentEndpoints: Endpoints = {
  'GET /repos/:owner/:repo/contents': getContents,
  'GET /repos/:owner/:repo/contents/*': getContents,
};

async function getContents(call: Call): Promise<Answer> {
  const repository = readableRepository(call, 'contents');
  const { git } = repository;
  const ref = call.query.ref || repository.defaultBranch;
  const commit = found(await git.resolve(ref), `No commit found for the ref ${ref}`);
  const path = call.param('*').replace(/^\/|\/$/g, '');
  const describe = (entry: TreeEntry): Json => entryJson(call.model, repository, commit, entry);
  if (path === '') return { body: (await git.entries(commit, '')).map(describe) };

  const entry = found(isTreePath(path) ? (await git.entries(commit, path))[0] : null);
  if (entry.type === 'dir') return { body: (await git.entries(commit, `${path}/`)).map(describe) };
  if (entry.type === 'submodule') {
    return { body: { ...describe(entry), submodule_git_url: (await readSubmodules(git, commit)).get(path) ?? '' } };
  }

  const bytes = await git.bytes(['cat-file', 'blob', entry.sha]);
  if (entry.type === 'symlink') return { body: { ...describe(entry), target: bytes.toString() } };
  if (/vnd\.github(\.v3)?\.raw/.test(call.accept)) {
    return { headers: { 'content-type': 'application/vnd.github.raw; charset=utf-8' }, body: bytes };
  }
  if (bytes.length > largestInlineFile) return { body: { ...describe(entry), encoding: 'none', content: '' } };
  return {
    body: { ...describe(entry), encoding: 'base64', content: bytes.toString('base64').replace(/.{1,60}/g, '$&\n') },
  };
}

function entryJson(model: Model, repository: RepositoryRecord, commit: string, entry: TreeEntry): Json {
  const root = repositoryApi(model, repository);
  const kind = entry.type === 'dir' ? 'tree' : 'blob';
  const self = `${root}/contents/${encodePath(entry.path)}?ref=${commit}`;
  const git = `${root}/git/${kind}s/${entry.sha}`;
  const html = `${repositoryPage(model, repository)}/${kind}/${commit}/${encodePath(entry.path)}`;
  const name = entry.path.split('/').at(-1);
  return { ...entry, name, url: self, git_url: git, html_url: html, download_url: null, _links: { self, git, html } };
}
