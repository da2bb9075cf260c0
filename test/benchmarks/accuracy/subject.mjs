import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { commit, git, temporaryFolder } from '../repository.mjs';

const UNITS = 100;

/** A repository of one group's work. Every call repeats one unit of work 100 times, and 105 times after a change of 5%. */
export function createSubject(group) {
  const [dir, folders] = [temporaryFolder(), temporaryFolder()];
  group.prepare?.(dir);
  const base = commit(dir, group.filesFor(UNITS));
  return {
    dir,
    base,
    /** A new commit each time, and so another build, even for no change. */
    headFor: (change) => commit(dir, group.filesFor(UNITS + change)),
    /** A checkout of its own, for a peer. */
    checkOut(revision) {
      const folder = join(folders, revision);
      if (!existsSync(folder)) git(dir, 'worktree', 'add', '--detach', folder, revision);
      return folder;
    },
  };
}
