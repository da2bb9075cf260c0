import {
  type BuildResult,
  type BuildWorkbench,
  findRuntime,
  runConfiguredBuild,
  StepError,
  type Task,
  type Workbench,
} from '@perfbot/harness';
import { findSdk, type Sdk } from '../sdk.js';
import { shell } from '../shell.js';
import {
  benchmarkProject,
  type Choice,
  chooseBenchmarks,
  chooseLibraries,
  PROJECTS_SETTING,
  reachableFrameworks,
  runsOn,
} from './choose-projects.js';
import { OUTPUT_FOLDER, writeManifest } from './manifest.js';
import { listProjects, literal, msbuild } from './msbuild.js';
import { readRestored, runsPrograms } from './outside-inputs.js';
import { describeProjects, findProjectFiles, type Project } from './projects.js';

const HOST = `${OUTPUT_FOLDER}/host`;

/** Builds what the benchmarks need from the repository: its runtime, its libraries, or its project of benchmarks. */
export async function buildRepository(workbench: BuildWorkbench, task: Task): Promise<BuildResult> {
  const { config, request } = task;
  const sdk = await findSdk(workbench, task);
  if (config.build) await runConfiguredBuild(workbench, config.build);
  if (config.runtime) await findRuntime(workbench, config.runtime);
  await shell(
    workbench,
    'rm -rf "$1"; mkdir "$1"; cp -R "$2/msbuild" "$3"',
    OUTPUT_FOLDER,
    workbench.folders.tools,
    HOST,
  );

  // A runtime's own projects are parts of it, and not libraries to build again.
  const usesProjects = !config.runtime || !request.snippet || config.dotnet?.projects;
  const files = usesProjects ? await findProjectFiles(workbench) : [];
  const all = await describeProjects(workbench, sdk, files);
  const [newest] = sdk.frameworks;
  const { projects, warnings }: Choice = request.snippet
    ? chooseLibraries(all, config.dotnet?.projects, newest)
    : chooseBenchmarks(all, benchmarkProject(task), newest);

  const unread = files.filter((file) => !all.some(({ path }) => path === file));
  if (unread.length > 0 && !config.dotnet) {
    const more = unread.length > 1 ? ` and ${unread.length - 1} more` : '';
    warnings.push(`The SDK can't read ${unread[0]}${more}, which the benchmarks therefore can't use.`);
  }

  const frameworks = config.runtime
    ? [newest]
    : sdk.frameworks.filter((framework) => projects.every((project) => runsOn(project, framework)));
  if (projects.length > 0) {
    const builder = (await runsPrograms(workbench)) ? { ...workbench, run: workbench.runScript } : workbench;
    for (const framework of frameworks) await buildProjects(builder, task, sdk, { all, projects, framework });
  }
  await writeManifest(workbench, { frameworks, assemblies: projects.map(({ assembly }) => assembly), warnings });
  return { ...(await readRestored(workbench)), ranInstallScripts: false, substitutes: {} };
}

async function buildProjects(
  workbench: Workbench,
  { request, config }: Task,
  sdk: Sdk,
  { all, projects, framework }: { all: Project[]; projects: Project[]; framework: string },
): Promise<void> {
  const { work } = workbench.folders;
  const narrowed = [...reachableFrameworks(all, framework)].map(
    ([path, kept]) =>
      `<TargetFrameworks Condition="'$(MSBuildProjectFullPath)' == '${literal(`${work}/${path}`)}'">${kept.join(';')}</TargetFrameworks>`,
  );
  const paths = projects.map(({ path }) => path);
  const properties = {
    PerfbotFramework: framework,
    PerfbotOutput: `${work}/${OUTPUT_FOLDER}/${framework}`,
    PerfbotProjects: await listProjects(workbench, `${framework}.props`, paths),
    CustomAfterMicrosoftCommonCrossTargetingTargets: await workbench.write(
      `${framework}.targets`,
      `<Project><PropertyGroup>\n${narrowed.join('\n')}\n</PropertyGroup></Project>\n`,
    ),
    ...(request.snippet ? {} : { CustomAfterDirectoryBuildTargets: `${work}/${HOST}/Benchmarks.targets` }),
  };
  try {
    await msbuild(workbench, sdk, ['-restore', '-maxCpuCount', '-clp:ErrorsOnly', `${HOST}/Host.csproj`], properties);
  } catch (error) {
    const wasGuessed = paths.length > 1 && !config.dotnet?.projects;
    if (!(error instanceof StepError) || error.reason !== 'error' || !wasGuessed) throw error;
    const advice = `To build fewer than all ${paths.length} library projects, list some under ${PROJECTS_SETTING}.`;
    throw new StepError(`${error.message} ${advice}`, error.excerpt);
  }
}
