import { z } from 'zod';
import { forEachInTurns } from '../in-turns.js';
import type { FileList } from '../model.js';

/** Each may bring 7 MB. */
const MAX_REQUESTS = 40;

/** Its entries are checked one by one. */
export const treeSchema = z.object({ truncated: z.boolean(), tree: z.custom<unknown[]>(Array.isArray) });
const entrySchema = z.object({ path: z.string(), mode: z.string(), type: z.string(), sha: z.string() });

type ReadTree = (id: string, isRecursive: boolean) => Promise<z.infer<typeof treeSchema>>;

/** GitHub cuts a listing at 100,000 entries. A folder whose listing was cut is asked for in parts. */
export async function listFiles(readTree: ReadTree, commit: string): Promise<FileList> {
  const list: FileList = { entries: new Map(), isComplete: true };
  const waiting = [{ id: commit, prefix: '', isRecursive: true }];
  for (const [count, { id, prefix, isRecursive }] of waiting.entries()) {
    if (count === MAX_REQUESTS) return { ...list, isComplete: false };
    const { tree, truncated } = await readTree(id, isRecursive);
    await forEachInTurns(tree, (entry) => {
      const { path, mode, type, sha } = entrySchema.parse(entry);
      if (type !== 'tree') list.entries.set(prefix + path, { mode, id: sha });
      else if (!isRecursive) waiting.push({ id: sha, prefix: `${prefix}${path}/`, isRecursive: true });
    });
    if (truncated && isRecursive) waiting.push({ id, prefix, isRecursive: false });
    else if (truncated) list.isComplete = false;
  }
  return list;
}

/** Null when either list is incomplete. */
export async function differingPaths(one: FileList, other: FileList): Promise<string[] | null> {
  if (!one.isComplete || !other.isComplete) return null;
  const paths: string[] = [];
  await forEachInTurns(one.entries, ([path, before]) => {
    const after = other.entries.get(path);
    if (before.id !== after?.id || before.mode !== after.mode) paths.push(path);
  });
  await forEachInTurns(other.entries.keys(), (path) => one.entries.has(path) || paths.push(path));
  return paths;
}
