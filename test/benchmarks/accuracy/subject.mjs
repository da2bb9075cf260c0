import { cpSync, existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { commit, git, inProject, temporaryFolder } from '../repository.mjs';

const LIBRARIES = ['semver', 'yaml'];

/** A repository of the work, with one commit for the base and one for each planted change, in percent. */
export function createSubject(changes) {
  const dir = temporaryFolder();
  for (const name of LIBRARIES) {
    const source = dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
    cpSync(source, join(dir, 'node_modules', name), { recursive: true });
  }
  const work = readFileSync(inProject('test/benchmarks/accuracy/work.mjs'));
  const base = commit(dir, { 'work.mjs': work, 'units.txt': '100' });
  // The commit for no change is another commit all the same, and so another build.
  const heads = new Map(changes.map((change) => [change, commit(dir, { 'units.txt': String(100 + change) })]));
  const folders = temporaryFolder();
  return {
    dir,
    base,
    heads,
    /** A checkout of its own, for a peer. */
    checkOut(revision) {
      const folder = join(folders, revision);
      if (!existsSync(folder)) git(dir, 'worktree', 'add', '--detach', folder, revision);
      return folder;
    },
  };
}
