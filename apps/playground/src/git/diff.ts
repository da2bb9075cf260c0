import type { BareRepository } from './bare-repository.js';

export interface FileChange {
  path: string;
  previousPath: string | null;
  status: 'added' | 'removed' | 'modified' | 'renamed' | 'changed';
  blob: string;
  /** The hunks, without git's header. Empty for a binary file or a plain rename. */
  patch: string;
  additions: number;
  deletions: number;
}

const emptyTree = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';
const statuses: Record<string, FileChange['status']> = { A: 'added', D: 'removed', R: 'renamed', T: 'changed' };

/** With no `from`, everything in `to` is added. */
export async function diff(git: BareRepository, from: string | undefined, to: string): Promise<FileChange[]> {
  const output = await git.text(['diff-tree', '-r', '-M', '-z', '--raw', '--patch', from ?? emptyTree, to]);
  const [, listing = '', patch = ''] = /^(.*?)\0\0(.*)$/s.exec(output) ?? [];
  const sections = patch.split('\ndiff --git ').values();
  const fields = listing.split('\0').values();
  const changes: FileChange[] = [];
  for (const record of fields) {
    if (!record) continue;
    const [, , before = '', after = '', letters = ''] = record.split(' ');
    const status = statuses[letters.charAt(0)] ?? 'modified';
    const previousPath = status === 'renamed' ? (fields.next().value ?? null) : null;
    // Git prints a change of type as a removal and an addition.
    const parts = Array.from({ length: status === 'changed' ? 2 : 1 }, () => hunksOf(sections.next().value ?? ''));
    const lines = parts.flat();
    changes.push({
      path: fields.next().value ?? '',
      previousPath,
      status,
      blob: status === 'removed' ? before : after,
      patch: lines.join('\n'),
      additions: lines.filter((line) => line.startsWith('+')).length,
      deletions: lines.filter((line) => line.startsWith('-')).length,
    });
  }
  return changes;
}

export function totalsOf(changes: FileChange[]): { additions: number; deletions: number } {
  return {
    additions: changes.reduce((sum, change) => sum + change.additions, 0),
    deletions: changes.reduce((sum, change) => sum + change.deletions, 0),
  };
}

function hunksOf(section: string): string[] {
  const start = section.indexOf('\n@@ ');
  return start < 0 ? [] : section.slice(start + 1).split('\n');
}

export interface Comparison {
  mergeBase: string;
  /** What head has and base lacks, oldest first. */
  commitIds: string[];
  changes: FileChange[];
}

/** `base...head`. Null when the two share no history. */
export async function compare(git: BareRepository, base: string, head: string): Promise<Comparison | null> {
  const mergeBase = await git.mergeBase(base, head);
  if (mergeBase === null) return null;
  const [commitIds, changes] = await Promise.all([
    git.commitIds(['--reverse', `${base}..${head}`]),
    diff(git, mergeBase, head),
  ]);
  return { mergeBase, commitIds, changes };
}
