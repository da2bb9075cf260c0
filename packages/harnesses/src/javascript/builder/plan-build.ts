// Decides what is installed and which scripts run, from the checkout's files alone.
import { existsSync } from 'node:fs';
import { join } from '../runner/system/paths.js';
import { type InstallInputs, installInputs } from './install-inputs.js';
import { manifestAt } from './installed.js';
import { inBuildOrder, linkedBuilds } from './linked-folders.js';
import { type ManagerName, pinnedManager } from './manager-pin.js';
import { findNeeds, missingFiles, type Needs, withProjects } from './needs/find-needs.js';
import { isGenerated } from './needs/is-generated.js';
import { isNative } from './needs/is-native.js';
import { toolPackages } from './needs/tool-packages.js';
import { wantedPackages } from './needs/wanted-packages.js';
import { choosePackageManager, type PackageManager } from './package-manager.js';
import {
  dependencyNames,
  foldersUnder,
  isUnder,
  localDependencies,
  type Manifest,
  type Package,
  readPackage,
  withDevDependencies,
  within,
} from './packages.js';
import { buildScripts, installScripts, patchScripts, preparationScripts, type Script } from './plan-scripts.js';
import { forBuilding, type Project, packagesOf, readProject } from './project.js';

export interface PlanRequest {
  /** The files that are all that will run. Null where anything may. */
  benchmarks: string[] | null;
  hasOwnBuild: boolean;
  /** The names of the repository's packages are to lead to its own code. */
  isLinked: boolean;
}

export interface ProjectInstall {
  dir: string;
  manager: PackageManager;
  /** What stands in for a pinned manager. Null where none is pinned. */
  unpinned: PackageManager | null;
  /** Null where only the manager is wanted. */
  packages: {
    imported: string[];
    /** Not only what those lead to may be loaded, so any package's install script may matter. */
    isAnyLoaded: boolean;
    /** A lock file holds only the path of a folder outside the repository. */
    hasOutsideFolder: boolean;
    /** The dev dependencies to keep if not all can be installed. Null where any may be needed. */
    essential: string[] | null;
  } | null;
}

export interface Step extends Script {
  manager: ManagerName;
  /** It is left out if, by then, the benchmarks lack no file. */
  isOnlyForMissing?: boolean;
}

export interface BuildSteps extends PlanRequest {
  /** The folders of the projects. */
  projects: string[];
  steps: Step[];
  links: Needs['links'];
}

export interface BuildPlan {
  install: (InstallInputs & { recipe: ProjectInstall[] }) | null;
  /** Null where nothing is left to do. */
  build: BuildSteps | null;
}

/** These need no other package of the project, as a peer or a plugin. */
const HARNESSES = ['benchmark', 'tinybench', 'mitata'];

function managerOf(dir: string, manifest: Manifest): Omit<ProjectInstall, 'packages'> {
  return within(dir, () => {
    const manager = choosePackageManager(manifest);
    return { dir, manager, unpinned: pinnedManager(manifest, manager.name) && choosePackageManager(manifest, false) };
  });
}

const isProvided = ({ manager }: Pick<ProjectInstall, 'manager'>): boolean =>
  manager.name !== 'npm' || manager.version !== null;

/** Commands of the user's own may well do without a valid package.json. */
function planOwnBuild(request: PlanRequest): BuildPlan {
  const only = { ...managerOf('.', manifestAt('.') ?? {}), packages: null };
  return {
    install: isProvided(only) ? { files: [], texts: {}, recipe: [only] } : null,
    build: { ...request, projects: ['.'], steps: [], links: {} },
  };
}

const isUsed = ({ dir }: Package, { files }: Needs): boolean => files.some((file) => isUnder(file, dir));

/** Each path that a build must make, or make again. */
function unbuiltPaths(needs: Needs, packages: Package[]): { missing: string[]; stale: string[] } {
  const ownersOf = (file: string): Package[] =>
    packages.filter(({ dir }) => isUnder(file, dir)).sort((a, b) => b.dir.length - a.dir.length);
  const native = packages.filter((one) => isUsed(one, needs) && isNative(one)).map(({ dir }) => dir);
  const generated = needs.files.filter((file) => isGenerated(file, ownersOf(file)));
  return { missing: missingFiles(needs), stale: [...native, ...generated] };
}

interface Planned {
  project: Project;
  /** Null where all of it may be needed. */
  needs: Needs | null;
  scripts: Omit<Step, 'manager'>[];
  isBuildLeftOut: boolean;
}

function planScripts(project: Project, all: Project[], needs: Needs | null): Planned {
  const packages = packagesOf(project);
  const build = buildScripts(project);
  if (!needs)
    return { project, needs, scripts: [...packages.flatMap(installScripts), ...build], isBuildLeftOut: false };

  const isOwn = (path: string): boolean =>
    all.findLast((one) => isUnder(path, one.dir) && (one.dir === '.' || buildScripts(one).length > 0)) === project;
  const { missing, stale } =
    build.length > 0 ? unbuiltPaths(needs, all.flatMap(packagesOf)) : { missing: [], stale: [] };
  const isStale = build.length > 0 && (needs.mayLoadAnyFile || stale.some(isOwn));
  const isBuilt = isStale || missing.some(isOwn);
  const used = packages.filter((one) => isUsed(one, needs));
  const installed = isBuilt || needs.mayLoadAnyFile ? packages : used;
  const patches = installed.flatMap(patchScripts);
  const rest = build.filter(({ dir, name }) => !patches.some((one) => one.dir === dir && one.name === name));
  const preparations = used.flatMap(preparationScripts);
  const scripts = [
    ...installed.flatMap(installScripts),
    ...patches,
    ...preparations,
    ...(isBuilt ? rest : []).map((script) => ({ ...script, isOnlyForMissing: !isStale && preparations.length > 0 })),
  ];
  return { project, needs, scripts, isBuildLeftOut: rest.length > 0 && !isBuilt };
}

/** A script may use any folder that its project links to, so those in `whole` are built whatever the benchmarks load. */
function planProjects(known: Project[], needs: Needs | null, whole: string[] = []): Planned[] {
  const projects = withProjects(known, whole).map(forBuilding);
  const planned = projects.map((one) => planScripts(one, projects, whole.includes(one.dir) ? null : needs));
  const more = planned
    .filter((one) => !one.needs || one.needs.mayImportAnyPackage || one.scripts.length > 0)
    .flatMap(({ project }) => linkedBuilds(project))
    .filter((dir) => !whole.includes(dir));
  return more.length > 0 ? planProjects(known, needs, [...whole, ...more]) : planned;
}

function planInstall(
  project: Project,
  needs: Needs | null,
  scripts: Script[],
  own: Package[],
): (InstallInputs & { recipe: ProjectInstall }) | null {
  const hasScripts = scripts.length > 0;
  const chosen = managerOf(project.dir, readPackage(project.dir)?.manifest ?? {});
  const packages = packagesOf(project);
  const { names, mayNeedOthers } = needs ? wantedPackages(project, needs) : { names: [], mayNeedOthers: true };
  const isAnyLoaded = !needs || needs.mayImportAnyPackage || hasScripts;
  const hasPackages =
    project.workspaces.length > 0 || packages.some(({ manifest }) => dependencyNames(manifest).length > 0);
  if (!hasPackages || !(isAnyLoaded || mayNeedOthers || names.length > 0))
    return (hasScripts || !needs) && isProvided(chosen)
      ? { files: [], texts: {}, recipe: { ...chosen, packages: null } }
      : null;

  // Those that the packages themselves depend on go without saying, so that a new import of one changes nothing.
  const imported = names.filter((name) => !packages.some(({ manifest }) => manifest.dependencies?.[name]));
  const { lockFiles } = chosen.manager;
  const isLocked = lockFiles.some((name) => existsSync(join(project.dir, name)));
  const isPruned = !isLocked && !isAnyLoaded && !mayNeedOthers && imported.every((name) => HARNESSES.includes(name));
  const essential =
    needs && !isPruned
      ? [
          ...new Set([
            ...imported,
            ...toolPackages(
              project,
              scripts.map(({ name }) => name),
            ),
          ]),
        ]
      : null;
  const hasOutsideFolder = packages.flatMap(localDependencies).some(({ path }) => !isUnder(path, '.'));
  return {
    ...installInputs(
      isPruned ? { ...project, root: project.root && withDevDependencies(project.root, imported) } : project,
      chosen.manager,
      own,
    ),
    recipe: { ...chosen, packages: { imported, isAnyLoaded, hasOutsideFolder, essential } },
  };
}

export async function planBuild(request: PlanRequest): Promise<BuildPlan> {
  if (request.hasOwnBuild) return planOwnBuild(request);
  const { benchmarks } = request;
  const root = readProject('.');
  const isBare = ({ manifest }: Package): boolean => !manifest.scripts && dependencyNames(manifest).length === 0;
  const mayNeedAny = benchmarks && (!packagesOf(root).every(isBare) || hasInnerManifest());
  const found = mayNeedAny ? await findNeeds(root, benchmarks) : null;
  const planned = planProjects(found?.projects ?? [root], found?.unparsed.length === 0 ? found : null);
  const projects = planned.map(({ project }) => project);
  const own = projects.flatMap(packagesOf);
  for (const { project } of planned.filter(({ isBuildLeftOut }) => isBuildLeftOut))
    console.log(`The benchmarks load only source, so ${join(project.dir, 'package.json')} needs no build.`);

  const steps = inBuildOrder(projects).flatMap((project) => {
    const manager = managerOf(project.dir, readPackage(project.dir)?.manifest ?? {}).manager.name;
    return planned.find((one) => one.project === project)?.scripts.map((script) => ({ ...script, manager })) ?? [];
  });
  const installs = planned.flatMap(({ project, needs, scripts }) => planInstall(project, needs, scripts, own) ?? []);
  const texts = Object.assign(
    {},
    ...installs
      .slice()
      .reverse()
      .map((one) => one.texts),
  );
  const files = [...new Set(installs.flatMap((one) => one.files))].filter((path) => !(path in texts));
  return {
    install: installs.length > 0 ? { files, texts, recipe: installs.map(({ recipe }) => recipe) } : null,
    build: {
      ...request,
      projects: projects.map(({ dir }) => dir),
      steps,
      links: found?.links ?? {},
    },
  };
}

const hasInnerManifest = (): boolean => foldersUnder('.').some((dir) => existsSync(join(dir, 'package.json')));
