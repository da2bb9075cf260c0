import { isUnder, localDependencies, localPath, rangesOf } from '../packages.js';
import { type Project, packagesOf } from '../project.js';

type Named = [name: string, dir: string];

/** What a project's packages call each other, as in `"next": "workspace:lib@*"`. */
function workspaceNames(project: Project): Named[] {
  const packages = packagesOf(project);
  return packages.flatMap(({ dir, manifest }) =>
    rangesOf(manifest).flatMap(([name, range]): Named[] => {
      const wanted = /^workspace:(.*)/.exec(range)?.[1];
      const real = /^(.+)@/.exec(wanted ?? '')?.[1] ?? name;
      const among = wanted === undefined ? project.workspaces : packages;
      const path = localPath(dir, wanted ?? '') ?? among.find((one) => one.manifest.name === real)?.dir;
      return path && isUnder(path, '.') ? [[name, path]] : [];
    }),
  );
}

/** The folders of the repository's packages, by the names that lead there. The first project is the root's. */
export const ownNames = (projects: Project[]): Map<string, string> =>
  new Map([
    ...projects.flatMap(workspaceNames),
    ...projects
      .slice(0, 1)
      .flatMap(packagesOf)
      .reverse()
      .map(({ dir, manifest }): Named => [manifest.name ?? '', dir]),
    ...projects
      .flatMap(packagesOf)
      .flatMap(localDependencies)
      .flatMap(({ name, path }): Named[] => (isUnder(path, '.') && !/\.t(gz|ar)/.test(path) ? [[name, path]] : [])),
  ]);
