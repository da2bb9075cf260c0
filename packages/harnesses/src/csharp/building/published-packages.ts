// Benchmarks that refer to the repository's published package would measure that release, whatever a commit does.

import { posix } from 'node:path';
import type { StepSandbox } from '@perfbot/sandbox';
import { filesOf } from '@perfbot/sandbox';
import type { Sdk } from '../sdk.js';
import { describeProjects, findProjectFiles, PROJECT_FILES, type Project } from './projects.js';

const NAME = /<(PackageId|AssemblyName)>([^<]+)/;

/** Each project with its file's name, and with each name that it gives its package or its assembly. */
async function listNames(sandbox: StepSandbox): Promise<{ path: string; name: string }[]> {
  const given = (await filesOf(sandbox).search(PROJECT_FILES, NAME)).flatMap(({ path, line }) =>
    [...line.matchAll(new RegExp(NAME, 'g'))].map(([, , name = '']) => ({ path, name })),
  );
  return [...(await findProjectFiles(sandbox)).map((path) => ({ path, name: posix.parse(path).name })), ...given];
}

const idOf = ({ packageId }: Project): string => packageId.toLowerCase();
const packagesOf = ({ packages }: Project): string[] => packages.map((name) => name.toLowerCase());

/** The project, and all that it refers to, or only the assemblies among those. */
function reachedFrom(start: Project, all: Project[], onlyAssemblies = false): Project[] {
  const reached = new Set([start]);
  // A set's loop also visits what is added to it meanwhile.
  for (const { references } of reached)
    for (const { path, kind } of references) {
      const other = all.find((one) => one.path === path);
      if (other && (kind === 'assembly' || !onlyAssemblies)) reached.add(other);
    }
  return [...reached];
}

/**
 * Where the benchmarks, or a library of theirs, take a package from NuGet that the checkout builds, gives that project a
 * reference to the one that builds it. `published` are those, and `all` has what they refer to beside what was `known`.
 */
export async function replacePublished(
  sandbox: StepSandbox,
  sdk: Sdk,
  known: Project[],
  benchmarks: Project,
): Promise<{ published: Project[]; all: Project[] }> {
  const names = await listNames(sandbox);
  const all = [...known];
  const published = new Set<Project>();
  // Where a project has the id of a package, NuGet takes the project.
  const settled = new Set(known.map(idOf));

  // A project that takes a package's place may have published packages of its own.
  for (;;) {
    const users = reachedFrom(benchmarks, all, true);
    const wanted = new Set(users.flatMap(packagesOf).filter((id) => !settled.has(id)));
    for (const id of wanted) settled.add(id);
    const candidates = names.filter(({ name }) => wanted.has(name.trim().toLowerCase())).map(({ path }) => path);
    if (candidates.length === 0) return { published: [...published], all };

    const described = await describeProjects(sandbox, sdk, [...new Set(candidates)]);
    all.push(...described.filter(({ path }) => !all.some((one) => one.path === path)));
    // Of several with one id, such as a library and its reference assembly, the one nearest to the root.
    const builders = all
      .toSorted((a, b) => a.path.split('/').length - b.path.split('/').length)
      .filter((one) => !one.isExecutable && !one.isAnalyzer && wanted.delete(idOf(one)));
    for (const builder of builders)
      for (const user of reachedFrom(benchmarks, all, true)) {
        // A project that is built with its own last release can't refer to itself.
        if (!packagesOf(user).includes(idOf(builder)) || reachedFrom(builder, all).includes(user)) continue;
        user.references.push({ path: builder.path, kind: 'assembly' });
        published.add(builder);
      }
  }
}

/** Those of `published` that take the place of a package in this project. */
export const replacedIn = (user: Project, published: Project[]): Project[] =>
  published.filter(
    (one) => packagesOf(user).includes(idOf(one)) && user.references.some(({ path }) => path === one.path),
  );
