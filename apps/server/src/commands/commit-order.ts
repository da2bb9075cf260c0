import type { Side } from '@perfbot/contracts';
import type { RepositoryReader } from '@perfbot/forge';
import { olderThanBase, turnedRound } from '../messages/commits.js';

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
