import { StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import { runConfiguredBuild } from '../../common/configured-build.js';
import { findRuntime } from '../../common/own-runtime.js';
import { shell } from '../../common/shell.js';
import type { BuildResult, BuildSandbox } from '../../harness.js';
import type { Task } from '../../task.js';
import { findSdk, type Sdk } from '../sdk.js';
import {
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
export async function buildRepository(sandbox: BuildSandbox, task: Task): Promise<BuildResult> {
  const { config, request } = task;
  const sdk = await findSdk(sandbox, task);
  if (config.build) await runConfiguredBuild(sandbox, config.build);
  if (config.runtime) await findRuntime(sandbox, config.runtime);
  await shell(sandbox, 'rm -rf "$1"; mkdir "$1"; cp -R "$2/msbuild" "$3"', OUTPUT_FOLDER, sandbox.folders.tools, HOST);

  // A runtime's own projects are parts of it, and not libraries to build again.
  const usesProjects = !config.runtime || !request.snippet || config.settings?.projects;
  const files = usesProjects ? await findProjectFiles(sandbox) : [];
  const all = await describeProjects(sandbox, sdk, files);
  const [newest] = sdk.frameworks;
  const { projects, warnings }: Choice = request.snippet
    ? chooseLibraries(all, config.settings?.projects, newest)
    : chooseBenchmarks(all, task.paths[0] ?? '', newest);

  const unread = files.filter((file) => !all.some(({ path }) => path === file));
  if (unread.length > 0 && !config.settings) {
    const more = unread.length > 1 ? ` and ${unread.length - 1} more` : '';
    warnings.push(`The SDK can't read ${unread[0]}${more}, which the benchmarks therefore can't use.`);
  }

  const frameworks = config.runtime
    ? [newest]
    : sdk.frameworks.filter((framework) => projects.every((project) => runsOn(project, framework)));
  if (projects.length > 0) {
    const builder = (await runsPrograms(sandbox)) ? { ...sandbox, run: sandbox.runScript } : sandbox;
    for (const framework of frameworks) await buildProjects(builder, task, sdk, { all, projects, framework });
  }
  await writeManifest(sandbox, { frameworks, assemblies: projects.map(({ assembly }) => assembly), warnings });
  return { ...(await readRestored(sandbox)), ranInstallScripts: false, substitutes: {} };
}

async function buildProjects(
  sandbox: StepSandbox,
  { request, config }: Task,
  sdk: Sdk,
  { all, projects, framework }: { all: Project[]; projects: Project[]; framework: string },
): Promise<void> {
  const { work } = sandbox.folders;
  const narrowed = [...reachableFrameworks(all, framework)].map(
    ([path, kept]) =>
      `<TargetFrameworks Condition="'$(MSBuildProjectFullPath)' == '${literal(`${work}/${path}`)}'">${kept.join(';')}</TargetFrameworks>`,
  );
  const paths = projects.map(({ path }) => path);
  const properties = {
    PerfbotFramework: framework,
    PerfbotOutput: `${work}/${OUTPUT_FOLDER}/${framework}`,
    PerfbotProjects: await listProjects(sandbox, `${framework}.props`, paths),
    CustomAfterMicrosoftCommonCrossTargetingTargets: await sandbox.write(
      `${framework}.targets`,
      `<Project><PropertyGroup>\n${narrowed.join('\n')}\n</PropertyGroup></Project>\n`,
    ),
    ...(request.snippet ? {} : { CustomAfterDirectoryBuildTargets: `${work}/${HOST}/Benchmarks.targets` }),
  };
  try {
    await msbuild(sandbox, sdk, ['-restore', '-maxCpuCount', '-clp:ErrorsOnly', `${HOST}/Host.csproj`], properties);
  } catch (error) {
    const wasGuessed = paths.length > 1 && !config.settings?.projects;
    if (!(error instanceof StepError) || error.reason !== 'error' || !wasGuessed) throw error;
    const advice = `To build fewer than all ${paths.length} library projects, list some under ${PROJECTS_SETTING}.`;
    throw new StepError(`${error.message} ${advice}`, error.excerpt);
  }
}
