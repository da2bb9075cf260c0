// Finds the way of configuring in which a project has the targets that are wanted.
import { posix } from 'node:path';
import { StepError } from '@perfbot/contracts';
import type { BuildSandbox } from '../../harness.js';
import { FOLDER } from '../paths.js';
import { readTargets, type Target } from './code-model.js';
import { BuildFolder, type Variables } from './configure.js';
import type { Project } from './find-project.js';
import type { Wish } from './switches.js';

export interface Configured {
  folder: BuildFolder;
  targets: Target[];
}

export interface Search {
  wishes: Wish[];
  variables: Variables;
  choose(targets: Target[]): Promise<Target[]>;
}

export const BUILD_ADVICE = 'Give the suite a build that configures it, such as cmake -B build -DWITH_SPEED=ON.';

/** Those that the repository's `build` has configured. A dependency's lies inside the project's. */
async function ownFolders(sandbox: BuildSandbox): Promise<BuildFolder[]> {
  const caches = await sandbox.files.list(['**/CMakeCache.txt'], ['.git', '_deps', 'CMakeFiles', 'node_modules']);
  const folders = caches.map(({ path }) => posix.dirname(path)).sort((a, b) => a.length - b.length);
  return folders.map((path) => new BuildFolder(sandbox, path));
}

/** CMake leaves a name that is no target to the linker, as with the tests' helpers while the tests are off. */
const lacksTestLibrary = ({ linked }: Target): boolean => linked.some((word) => /^-l.*test/i.test(word));

/** Null where it can be configured, but has no such target. */
export async function configureProject(
  sandbox: BuildSandbox,
  { roots, scripts }: Project,
  hasOwnBuild: boolean,
  { wishes, variables, choose }: Search,
): Promise<Configured | null> {
  for (const folder of hasOwnBuild ? await ownFolders(sandbox) : []) {
    const cache = await folder.cache();
    await folder.configure({ CMAKE_BUILD_TYPE: cache.get('CMAKE_BUILD_TYPE')?.value || 'Release', ...variables });
    const targets = await choose(await readTargets(sandbox, folder.path));
    if (targets.length > 0) return { folder, targets };
  }

  const failures: (StepError | null)[] = [];
  for (const [index, root] of roots.entries()) {
    const folder = new BuildFolder(sandbox, `${FOLDER}/build${index || ''}`);
    const tries = [...wishes];
    for (const [turn, wish] of tries.entries()) {
      const failure = await folder.configureFor(wish, root, scripts, variables);
      failures.push(failure);
      const targets = failure ? [] : await choose(await readTargets(sandbox, folder.path));
      // The library may be installed after all, so this way is still the last resort.
      if (turn < wishes.length - 1 && targets.some(lacksTestLibrary)) tries.push(wish);
      else if (targets.length > 0) return { folder, targets };
    }
  }
  const first = failures.find(Boolean);
  if (!first) return null;
  throw new StepError(
    `CMake can't configure the project. Install what it lacks, or set its options. ${BUILD_ADVICE}`,
    first.excerpt,
    'error',
    // Only its tests are at fault, and it may be a commit from before the benchmarks.
    failures.includes(null) ? 'missing-api' : undefined,
  );
}
