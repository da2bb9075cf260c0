// Gitea's own comparison names no merge base, takes unrelated histories for equal, and has no limit. Older Forgejo
// compares only branches and tags. So both are worked out from lists of the commits that one side lacks.
import { commitSchema } from '../common/schemas.js';
import { orNull } from '../common/status-error.js';
import type { Commit, Comparison } from '../model.js';
import { all, listOf, PAGE_SIZE } from './connection.js';
import type { RepositoryClient } from './repository-client.js';

/** Each of these costs the server a run of git for every commit. */
export const BRIEF = { stat: false, files: false, verification: false };
const MAX_COMPARED = 250;
const MAX_DIVERGED = 10_000;
/** Git allows these in no name. In a query, Gitea reads them as an expression, or fails. */
const MALFORMED_REF = /[\p{Cc} ~^:?*[\\]|\.\.|@\{/u;
const COMMIT_ID = /^([\da-f]{40}|[\da-f]{64})$/;

/**
 * A ref with a slash goes in a query, since a proxy may decode a path's, and Gitea then finds no route. So does one that
 * ends as the address of a commit's diff does.
 */
export async function readCommit(client: RepositoryClient, ref: string): Promise<Commit | null> {
  if (MALFORMED_REF.test(ref)) return null;
  const reading = /\/|\.(diff|patch)$/.test(ref)
    ? readHistory(client, ref, 1).then(([commit]) => commit ?? null)
    : client.request('GET /git/commits/{ref}', { ref, ...BRIEF }, commitSchema);
  return orNull(reading, 404, 409, 422);
}

export function readHistory(client: RepositoryClient, sha: string, limit = PAGE_SIZE): Promise<Commit[]> {
  return client.request('GET /commits', { sha, limit, ...BRIEF }, listOf(commitSchema));
}

export async function compare(client: RepositoryClient, base: string, head: string): Promise<Comparison | null> {
  const [from, to] = await Promise.all([resolve(client, base), resolve(client, head)]);
  const mergeBase = from && to && (await mergeBaseOfIds(client, from, to));
  if (!from || !to || !mergeBase) return null;
  const commits: Commit[] = [];
  for await (const commit of listOnlyIn(client, to, from)) {
    if (commits.length === MAX_COMPARED) return { mergeBase, commits, isTruncated: true };
    commits.unshift(commit);
  }
  return { mergeBase, commits, isTruncated: false };
}

export async function mergeBase(client: RepositoryClient, base: string, head: string): Promise<string | null> {
  const [from, to] = await Promise.all([resolve(client, base), resolve(client, head)]);
  return from && to && mergeBaseOfIds(client, from, to);
}

/** A branch comes before a tag of its name. */
export async function resolve(client: RepositoryClient, ref: string): Promise<string | null> {
  const tip = COMMIT_ID.test(ref) ? null : await readCommit(client, `refs/heads/${ref}`);
  return (tip ?? (await readCommit(client, ref)))?.id ?? null;
}

async function mergeBaseOfIds(client: RepositoryClient, base: string, head: string): Promise<string | null> {
  const [ahead, behind] = await Promise.all([countOnlyIn(client, head, base), countOnlyIn(client, base, head)]);
  if (behind === 0) return base;
  if (ahead === 0) return head;
  if (Math.min(ahead, behind) > MAX_DIVERGED) {
    const limit = MAX_DIVERGED.toLocaleString('en');
    throw client.connection.error(`Each side has more than ${limit} commits that the other lacks.`, 422);
  }
  const own = await all(ahead <= behind ? listOnlyIn(client, head, base) : listOnlyIn(client, base, head));
  const ownIds = new Set(own.map(({ id }) => id));
  const shared = new Set(own.flatMap(({ parents }) => parents).filter((id) => !ownIds.has(id)));
  let best: string | null = null;
  for (const id of shared) if (best === null || (await countOnlyIn(client, best, id)) === 0) best = id;
  return best;
}

/** Newest first. */
function listOnlyIn(client: RepositoryClient, sha: string, not: string): AsyncIterable<Commit> {
  return client.list('GET /commits', { sha, not, ...BRIEF }, commitSchema);
}

async function countOnlyIn(client: RepositoryClient, sha: string, not: string): Promise<number> {
  const { headers } = await client.send('GET /commits', { sha, not, limit: 1, ...BRIEF });
  return client.connection.totalOf(headers);
}
