import { z } from 'zod';
import type { FileList } from './model.js';

/** Each may bring 7 MB. */
const MAX_REQUESTS = 40;

export const treeSchema = z.object({
  truncated: z.boolean(),
  tree: z.array(z.object({ path: z.string(), mode: z.string(), type: z.string(), sha: z.string() })),
});

type ReadTree = (id: string, isRecursive: boolean) => Promise<z.infer<typeof treeSchema>>;

/** GitHub cuts a listing at 100,000 entries. A folder whose listing was cut is asked for in parts. */
export async function listFiles(readTree: ReadTree, commit: string): Promise<FileList> {
  const list: FileList = { entries: new Map(), isComplete: true };
  const waiting = [{ id: commit, prefix: '', isRecursive: true }];
  for (const [count, { id, prefix, isRecursive }] of waiting.entries()) {
    if (count === MAX_REQUESTS) return { ...list, isComplete: false };
    const { tree, truncated } = await readTree(id, isRecursive);
    for (const { path, mode, type, sha } of tree) {
      if (type !== 'tree') list.entries.set(prefix + path, { mode, id: sha });
      else if (!isRecursive) waiting.push({ id: sha, prefix: `${prefix}${path}/`, isRecursive: true });
    }
    if (truncated && isRecursive) waiting.push({ id, prefix, isRecursive: false });
    else if (truncated) list.isComplete = false;
  }
  return list;
}

/** Null when either list is incomplete. */
export function differingPaths(one: FileList, other: FileList): string[] | null {
  if (!one.isComplete || !other.isComplete) return null;
  return [...new Set([...one.entries.keys(), ...other.entries.keys()])].filter((path) => {
    const [before, after] = [one.entries.get(path), other.entries.get(path)];
    return before?.id !== after?.id || before?.mode !== after?.mode;
  });
}
