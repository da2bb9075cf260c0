import { type Command, LIMITS } from '@perfbot/command';
import type { Side } from '@perfbot/contracts';
import type { Commit, RepositoryReader } from '@perfbot/forge';
import { bisectNeedsRange, emptyRange } from '../messages/bisection.js';
import {
  movingPullRef,
  noSuchCommit,
  notARange,
  olderThanBase,
  rangeTooLong,
  tooFarBack,
  turnedRound,
} from '../messages/commits.js';
import { shortId } from '../messages/formatting.js';
import { Refusal } from './refusal.js';

/** Each step back is a request to the forge. */
const MAX_STEPS_BACK = 100;
const MAX_BISECTED_COMMITS = 5000;

/** A list of revisions, or the one entry `a...b`. */
export async function resolveCommits(reader: RepositoryReader, revisions: string[]): Promise<Side[]> {
  const [from, to] = revisions[0]?.split('...') ?? [];
  if (from && to) return resolveRange(reader, from, to, LIMITS.commits);

  const sides: Side[] = [];
  for (const revision of revisions) {
    const { id } = await resolveRevision(reader, revision);
    sides.push({ commit: id, label: /^[\da-f]{7,64}($|[~^])/i.test(revision) ? shortId(id) : revision });
  }
  return sides;
}

/** Every commit of a range, which may also be given as its two ends. */
export async function resolveBisected(reader: RepositoryReader, { commits }: Command, name: string): Promise<Side[]> {
  const [from, to, ...rest] = commits.flatMap((revision) => revision.split('...'));
  if (!from || !to || rest.length > 0) throw new Refusal(bisectNeedsRange(name));
  const sides = await resolveRange(reader, from, to, MAX_BISECTED_COMMITS);
  if (sides.length === 1) throw new Refusal(emptyRange());
  return sides;
}

/** A branch, tag or commit id, then any number of `~N` and `^N`, as git reads them. */
export async function resolveRevision(reader: RepositoryReader, revision: string): Promise<Commit> {
  const [name = '', ...suffixes] = revision.split(/(?=[~^])/);
  // These follow a stranger's pushes, so they would get round the check that a pull request's head must pass.
  if (/^(refs\/)?(pull|remotes)\/|:/i.test(name)) throw new Refusal(movingPullRef(revision));
  const steps = suffixes.map((suffix) => ({ sign: suffix[0], count: suffix.length > 1 ? Number(suffix.slice(1)) : 1 }));
  const distance = steps.reduce((sum, { sign, count }) => sum + (sign === '~' ? count : 1), 0);
  if (distance > MAX_STEPS_BACK) throw new Refusal(tooFarBack(revision, MAX_STEPS_BACK));

  const find = async (ref: string | undefined): Promise<Commit> => {
    const commit = ref && !Number.isNaN(distance) ? await reader.commit(ref) : null;
    if (!commit) throw new Refusal(noSuchCommit(revision, reader.repository));
    return commit;
  };
  let commit = await find(name.toUpperCase() === 'HEAD' ? reader.repository.defaultBranch : name);
  for (const { sign, count } of steps) {
    if (sign === '^' && count !== 0) commit = await find(commit.parents[count - 1]);
    for (let step = 0; sign === '~' && step < count; step++) commit = await find(commit.parents[0]);
  }
  return commit;
}

/** The first commit, and then the first-parent commits that lead up to the last. */
async function resolveRange(reader: RepositoryReader, from: string, to: string, limit: number): Promise<Side[]> {
  const first = await resolveRevision(reader, from);
  const last = await resolveRevision(reader, to);
  const comparison = await reader.compare(first.id, last.id);
  if (comparison?.mergeBase !== first.id) throw new Refusal(notARange(from, to));

  const between = new Set(comparison.commits.map(({ id }) => id));
  const later: string[] = [];
  for await (const { id } of reader.firstParents(last.id)) {
    if (id === first.id || !(between.has(id) || comparison.isTruncated)) break;
    if (later.push(id) >= limit) throw new Refusal(rangeTooLong(from, to, limit));
  }
  return [first.id, ...later.reverse()].map((commit) => ({ commit, label: shortId(commit) }));
}

/** Against a newer base, a slow-down reads as a speed-up. So a list that runs from the newest is turned round. */
export async function orderSides(reader: RepositoryReader, sides: Side[]): Promise<{ sides: Side[]; notes: string[] }> {
  const isAncestor = async (older: Side, newer: Side): Promise<boolean> =>
    older.commit !== newer.commit && (await reader.mergeBase(older.commit, newer.commit)) === older.commit;
  const [base, ...heads] = sides;
  if (!base) return { sides, notes: [] };

  const older: Side[] = [];
  for (const head of heads) if (await isAncestor(head, base)) older.push(head);
  if (older.length === 0) return { sides, notes: [] };

  let isNewestFirst = older.length === heads.length;
  for (const [index, side] of older.entries()) {
    const next = older[index + 1];
    if (next) isNewestFirst &&= await isAncestor(next, side);
  }
  return isNewestFirst
    ? { sides: sides.toReversed(), notes: [turnedRound(older.at(-1) ?? base)] }
    : { sides, notes: [olderThanBase(older, base)] };
}
