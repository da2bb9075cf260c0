import { repositoryApi } from '../model/links.js';
import { found } from '../refusal.js';
import { readableRepository } from './access.js';
import type { Endpoints } from './endpoint.js';

export const treeEndpoints: Endpoints = {
  'GET /repos/:owner/:repo/git/trees/*': async (call) => {
    const { model, query } = call;
    const repository = readableRepository(call, 'contents');
    const { git } = repository;
    const name = call.param('*');
    const id = found(/^[\da-f]{40}$/.test(name) ? name : await git.resolve(name));
    // As on GitHub, even `recursive=false` asks for everything.
    const depth = query.recursive === undefined ? [] : ['-r', '-t'];
    const listing = found(await git.textOrNull(['ls-tree', '-z', '--long', ...depth, id]));
    const root = `${repositoryApi(model, repository)}/git`;
    const entries = [...listing.matchAll(/(\d+) (\w+) (\w+) +(\S+)\t([^\0]+)/g)].map(
      ([, mode, type, sha, size, path]) => ({
        path,
        mode,
        type,
        sha,
        ...(type === 'blob' && { size: Number(size) }),
        ...(type !== 'commit' && { url: `${root}/${type}s/${sha}` }),
      }),
    );
    const tree = entries.slice(0, model.options.treeLimit ?? 100_000);
    return { body: { sha: id, url: `${root}/trees/${id}`, tree, truncated: tree.length < entries.length } };
  },
};
