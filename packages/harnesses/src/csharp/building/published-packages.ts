// Benchmarks that refer to the repository's published package would measure that release, whatever a commit does.
import { posix } from 'node:path';
import type { StepSandbox } from '@perfbot/sandbox';
import { shell } from '../../common/shell.js';
import type { Sdk } from '../sdk.js';
import { usesBenchmarkDotNet } from './choose-projects.js';
import { describeProjects, FIND_PROJECTS, type Project } from './projects.js';

/** A line for each project, and one for each name that it gives its package or its assembly. */
const LIST_NAMES = `${FIND_PROJECTS} -print -exec grep -aoHE '<(PackageId|AssemblyName)>[^<]+' {} + || true`;

/** The projects of the checkout that build a package which the benchmarks take from NuGet, and all that those refer to. */
export async function findPublished(
  sandbox: StepSandbox,
  sdk: Sdk,
  known: Project[],
  benchmarks: Project,
): Promise<{ published: Project[]; more: Project[] }> {
  const users = known.filter((project) => project === benchmarks || usesBenchmarkDotNet(project));
  const wanted = new Set(users.flatMap(({ packages }) => packages.map((name) => name.toLowerCase())));
  // Where a project has the id of a package, NuGet takes the project.
  for (const { packageId } of known) wanted.delete(packageId.toLowerCase());

  const lines = (await shell(sandbox, LIST_NAMES)).matchAll(/^\.\/(.+?proj)(?::<\w+>(.+))?$/gm);
  const candidates = [...lines]
    .filter(([, path = '', name = posix.parse(path).name]) => wanted.has(name.trim().toLowerCase()))
    .map(([, path = '']) => path);
  const described = await describeProjects(sandbox, sdk, [...new Set(candidates)]);
  // Of several with one id, such as a library and its reference assembly, the one nearest to the root.
  const published = described
    .toSorted((a, b) => a.path.split('/').length - b.path.split('/').length)
    .filter(
      ({ packageId, isExecutable, isAnalyzer }) =>
        !isExecutable && !isAnalyzer && wanted.delete(packageId.toLowerCase()),
    );
  return { published, more: described.filter(({ path }) => !known.some((one) => one.path === path)) };
}
