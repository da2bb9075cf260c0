import type { Commit } from '../model.js';

/** `listFrom` gives a page of a commit's history, so that one request serves many steps. */
export async function* firstParents(id: string, listFrom: (id: string) => Promise<Commit[]>): AsyncGenerator<Commit> {
  let page = new Map<string, Commit>();
  for (let next: string | undefined = id; next !== undefined; ) {
    if (!page.has(next)) page = new Map((await listFrom(next)).map((commit) => [commit.id, commit]));
    const commit: Commit | undefined = page.get(next);
    if (commit) yield commit;
    next = commit?.parents[0];
  }
}
