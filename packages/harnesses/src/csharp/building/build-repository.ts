import { posix } from 'node:path';
import { StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import { runConfiguredBuild } from '../../common/configured-build.js';
import { findRuntime } from '../../common/own-runtime.js';
import { readText, shell } from '../../common/shell.js';
import type { BuildResult, BuildSandbox } from '../../harness.js';
import type { Task } from '../../task.js';
import { findSdk, type Sdk } from '../sdk.js';
import { explainFailure } from './build-errors.js';
import { type Choice, chooseLibraries, findBenchmarks, runsOn, usesBenchmarkDotNet } from './choose-projects.js';
import { type Manifest, OUTPUT_FOLDER, writeManifest } from './manifest.js';
import { listProjects, msbuild } from './msbuild.js';
import { readOutsideInputs, taskLog } from './outside-inputs.js';
import { type Benchmarks, frameworkOverrides, referenceOverrides, replacedIn } from './overrides.js';
import { reachProjects } from './project-graph.js';
import { describeProjects, findProjectFiles, type Project } from './projects.js';
import { findPublished } from './published-packages.js';

const HOST = `${OUTPUT_FOLDER}/host`;

interface Plan extends Choice {
  /** The chosen projects, and at least all that they refer to. */
  all: Project[];
  benchmarks?: Benchmarks;
}

/** Builds what the benchmarks need from the repository: its runtime, its libraries, or its project of benchmarks. */
export async function buildRepository(sandbox: BuildSandbox, task: Task): Promise<BuildResult> {
  const { config, request } = task;
  const sdk = await findSdk(sandbox, task);
  if (config.build) await runConfiguredBuild(sandbox, config.build);
  if (config.runtime) await findRuntime(sandbox, config.runtime);
  await shell(sandbox, 'rm -rf "$1"; mkdir "$1"; cp -R "$2/msbuild" "$3"', OUTPUT_FOLDER, sandbox.folders.tools, HOST);

  const plan = await (request.snippet ? planLibraries : planBenchmarks)(sandbox, task, sdk);
  const { projects, warnings, benchmarks } = plan;
  const [newest, ...others] = sdk.frameworks;
  const isSupported = (framework: string): boolean => projects.every((project) => runsOn(project, framework));
  const frameworks = [newest, ...(config.runtime ? [] : others.filter(isSupported))];
  const manifest: Manifest = {
    frameworks,
    assemblies: projects.map(({ assembly }) => assembly),
    outputs: {},
    warnings,
  };
  for (const framework of projects.length > 0 ? frameworks : []) {
    await buildProjects(sandbox, sdk, plan, framework).catch((error) => {
      throw explainFailure(error, request.snippet ? { guessed: config.settings?.projects ? 0 : projects.length } : {});
    });
    if (benchmarks) manifest.outputs[framework] = await readOutput(sandbox, benchmarks);
  }
  await writeManifest(sandbox, manifest);
  return readOutsideInputs(sandbox);
}

async function planLibraries(sandbox: StepSandbox, { config }: Task, sdk: Sdk): Promise<Plan> {
  const configured = config.settings?.projects;
  // A runtime's own projects are parts of it, and not libraries to build again.
  const files = !config.runtime || configured ? await findProjectFiles(sandbox) : [];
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

async function planBenchmarks(sandbox: StepSandbox, { paths: [path = ''] }: Task, sdk: Sdk): Promise<Plan> {
  const [newest] = sdk.frameworks;
  const files = await findProjectFiles(sandbox);
  const known = await describeProjects(sandbox, sdk, files.includes(path) ? [path] : []);
  const project = findBenchmarks(known, files, path);
  const { published, more } = await findPublished(sandbox, sdk, known, project);
  for (const user of known.filter((one) => one === project || usesBenchmarkDotNet(one)))
    user.references.push(...replacedIn(user, published).map(({ path }) => ({ path, kind: 'assembly' as const })));

  const warnings = published.map(
    (one) => `${path} refers to the published package ${one.packageId}. Each side's ${one.path} took its place.`,
  );
  if (!runsOn(project, newest))
    warnings.push(
      `${path} targets ${project.frameworks.join(', ')}, which can't run here, so it was built for ${newest}.`,
    );
  const benchmarks = { project, published, outputFile: `${sandbox.folders.scratch}/output.txt` };
  return { all: [...known, ...more], projects: [project], warnings, benchmarks };
}

async function buildProjects(
  sandbox: StepSandbox,
  sdk: Sdk,
  { all, projects, benchmarks }: Plan,
  framework: string,
): Promise<void> {
  const { work } = sandbox.folders;
  const mayRetarget = projects.some((project) => !runsOn(project, framework));
  const reached = reachProjects(all, projects, framework, mayRetarget);
  const frameworks = await sandbox.write(`frameworks-${framework}.targets`, frameworkOverrides(work, reached));
  const references = referenceOverrides(work, `${work}/${HOST}/Repository.targets`, reached, benchmarks);
  const paths = projects.map(({ path }) => path);
  await msbuild(sandbox, sdk, ['-restore', '-clp:ErrorsOnly', ...taskLog(sandbox), `${HOST}/Host.csproj`], {
    PerfbotFramework: framework,
    PerfbotOutput: `${work}/${OUTPUT_FOLDER}/${framework}`,
    PerfbotProjects: await listProjects(sandbox, paths),
    CustomAfterMicrosoftCommonCrossTargetingTargets: frameworks,
    BeforeTargetFrameworkInferenceTargets: frameworks,
    CustomAfterDirectoryBuildTargets: await sandbox.write(`references-${framework}.targets`, references),
  });
}

async function readOutput(
  sandbox: StepSandbox,
  { project, outputFile }: Benchmarks,
): Promise<Manifest['outputs'][string]> {
  const own = posix.relative(sandbox.folders.work, (await readText(sandbox, outputFile)).trim() || '/');
  if (own.startsWith('..')) throw new StepError(`The OutputPath of ${project.path} must lie inside the repository.`);
  return { own, project: posix.dirname(project.path) };
}
