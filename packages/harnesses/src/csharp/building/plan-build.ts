import type { StepSandbox } from '@perfbot/sandbox';
import { filesOf } from '@perfbot/sandbox';
import type { Task } from '../../task.js';
import type { Sdk } from '../sdk.js';
import { type Choice, chooseLibraries, findBenchmarks, runsOn } from './choose-projects.js';
import type { Benchmarks } from './overrides.js';
import { describeProjects, findProjectFiles, type Project } from './projects.js';
import { replacePublished } from './published-packages.js';

const WINDOWS_DIAGNOSERS = 'BenchmarkDotNet.Diagnostics.Windows';

export interface BuildPlan extends Choice {
  /** The chosen projects, and at least all that they refer to. */
  all: Project[];
  /** The default first. */
  frameworks: string[];
  benchmarks?: Benchmarks;
}

type Plan = Omit<BuildPlan, 'frameworks'>;

/** A runtime's own projects are parts of it, and not libraries to build again. */
export const usesProjects = ({ config, request }: Task): boolean =>
  !config.runtime || !request.snippet || config.settings?.projects !== undefined;

/** Decides which projects are built, and for which runtimes. */
export async function planBuild(sandbox: StepSandbox, task: Task, sdk: Sdk): Promise<BuildPlan> {
  const plan = await (task.request.snippet ? planLibraries : planBenchmarks)(sandbox, task, sdk);
  const [newest, ...others] = sdk.frameworks;
  const isSupported = (framework: string): boolean => plan.projects.every((project) => runsOn(project, framework));
  return { ...plan, frameworks: [newest, ...(task.config.runtime ? [] : others.filter(isSupported))] };
}

async function planLibraries(sandbox: StepSandbox, task: Task, sdk: Sdk): Promise<Plan> {
  const { config } = task;
  const configured = config.settings?.projects;
  const files = usesProjects(task) ? await findProjectFiles(sandbox) : [];
  const isAllThere = configured?.every((path) => files.includes(path));
  const all = await describeProjects(sandbox, sdk, configured && isAllThere ? configured : files);
  const { projects, warnings } = chooseLibraries(all, configured, sdk.frameworks[0]);

  const unread = files.filter((file) => !all.some(({ path }) => path === file));
  if (unread.length > 0 && !config.settings) {
    const more = unread.length > 1 ? ` and ${unread.length - 1} more` : '';
    warnings.push(`The SDK can't read ${unread[0]}${more}, which the benchmarks therefore can't use.`);
  }
  return { all, projects, warnings };
}

async function planBenchmarks(sandbox: StepSandbox, { paths: [path = ''], config }: Task, sdk: Sdk): Promise<Plan> {
  const [newest] = sdk.frameworks;
  const files = await findProjectFiles(sandbox);
  const known = await describeProjects(sandbox, sdk, files.includes(path) ? [path] : []);
  const project = findBenchmarks(known, files, path);
  const { published, all } = await replacePublished(sandbox, sdk, known, project);

  const warnings = published.map(
    (one) => `${path} refers to the published package ${one.packageId}. Each side's ${one.path} took its place.`,
  );
  // Its own code is the last commit's on every side, unless it lies at the root.
  if (project.references.length === 0 && !project.hasOuterCode && path.includes('/') && !config.runtime)
    warnings.push(`${path} uses none of the repository's other code, so it can't see a change to that.`);
  if (!runsOn(project, newest))
    warnings.push(
      `${path} targets ${project.frameworks.join(', ')}, which can't run here, so it was built for ${newest}.`,
    );
  const benchmarks = {
    project,
    published,
    unused: await findUnused(sandbox, known),
    outputFile: `${sandbox.folders.scratch}/output.txt`,
  };
  return { all, projects: [project], warnings, benchmarks };
}

/** The diagnosers for Windows do nothing here, and many projects refer to them without naming any. */
async function findUnused(sandbox: StepSandbox, projects: Project[]): Promise<string[]> {
  if (!projects.some(({ packages }) => packages.includes(WINDOWS_DIAGNOSERS))) return [];
  const files = { names: ['*.cs', '*.*proj', '*.props', '*.targets'], skipped: ['.?*'] };
  const use = /^[^/"]*Diagnostics[.]Windows|<Using [^>]*Diagnostics[.]Windows/;
  return (await filesOf(sandbox).contain(files, use)) ? [] : [WINDOWS_DIAGNOSERS];
}
