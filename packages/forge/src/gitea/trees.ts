import { z } from 'zod';
import type { FileList } from '../model.js';
import { listOf } from './connection.js';
import type { RepositoryClient } from './repository-client.js';

/** Each brings up to 1,000 entries. */
const MAX_REQUESTS = 300;

const entrySchema = z.object({ path: z.string(), mode: z.string(), type: z.string(), sha: z.string() });
// Forgejo calls every page truncated, the last one too.
const pageSchema = z.object({ tree: listOf(entrySchema), total_count: z.number() });
type Entry = z.infer<typeof entrySchema>;

/** Reads trees until its requests are used up. */
class TreeReader {
  isComplete = true;
  #requests = 0;

  constructor(private readonly client: RepositoryClient) {}

  async read(sha: string | undefined, recursive: boolean): Promise<Map<string, Entry>> {
    const entries = new Map<string, Entry>();
    for (let page = 1; sha !== undefined; page++) {
      this.isComplete &&= ++this.#requests <= MAX_REQUESTS;
      if (!this.isComplete) break;
      const fields = { sha, recursive, page };
      const { tree, total_count } = await this.client.request('GET /git/trees/{sha}', fields, pageSchema);
      for (const entry of tree) entries.set(entry.path, entry);
      if (tree.length === 0 || entries.size >= total_count) break;
    }
    return entries;
  }
}

export async function listFiles(client: RepositoryClient, commit: string): Promise<FileList> {
  const reader = new TreeReader(client);
  const entries: FileList['entries'] = new Map();
  for (const [path, { type, mode, sha }] of await reader.read(commit, true)) {
    if (type !== 'tree') entries.set(path, { mode, id: sha });
  }
  return { entries, isComplete: reader.isComplete };
}

/** It opens only the folders that differ, so the cost follows the change and not the repository. */
export async function differingPaths(client: RepositoryClient, base: string, head: string): Promise<string[] | null> {
  const reader = new TreeReader(client);
  const paths: string[] = [];
  const waiting: { prefix: string; trees: (string | undefined)[] }[] = [{ prefix: '', trees: [base, head] }];
  for (const { prefix, trees } of waiting) {
    const isOneSided = trees.includes(undefined);
    const sides = await Promise.all(trees.map((sha) => reader.read(sha, isOneSided)));
    if (!reader.isComplete) return null;
    for (const path of new Set(sides.flatMap((side) => [...side.keys()]))) {
      const entries = sides.map((side) => side.get(path));
      const [before, after] = entries;
      if (before?.sha === after?.sha && before?.mode === after?.mode) continue;
      if (entries.some((entry) => entry && entry.type !== 'tree')) paths.push(prefix + path);
      const folders = entries.map((entry) => (entry?.type === 'tree' ? entry.sha : undefined));
      if (!isOneSided && folders.some(Boolean)) waiting.push({ prefix: `${prefix}${path}/`, trees: folders });
    }
  }
  return paths;
}
