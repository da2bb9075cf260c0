import type { StepSandbox } from '@perfbot/sandbox';
import { filesOf } from '@perfbot/sandbox';
import type { Sdk } from '../sdk.js';
import { runsOn } from './choose-projects.js';
import { USES_GENERATOR } from './generators.js';
import { OUTPUT_FOLDER } from './manifest.js';
import { listProjects, msbuild } from './msbuild.js';
import { frameworkOverrides, importing, referenceOverrides } from './overrides.js';
import type { BuildPlan } from './plan-build.js';
import { reachProjects } from './project-graph.js';

const HOST = `${OUTPUT_FOLDER}/host`;

/** Lays the project that refers to the planned ones into the checkout, where the repository's nuget.config counts. */
export async function layHost(sandbox: StepSandbox): Promise<void> {
  await filesOf(sandbox).makeFolder(OUTPUT_FOLDER);
  await filesOf(sandbox).makeFolder(HOST, `${sandbox.folders.tools}/msbuild`);
}

/** Runs MSBuild on it with `args`. */
export async function runHost(
  sandbox: StepSandbox,
  sdk: Sdk,
  { all, projects, benchmarks }: BuildPlan,
  framework: string,
  args: string[],
): Promise<void> {
  const { work } = sandbox.folders;
  const mayRetarget = projects.some((project) => !runsOn(project, framework));
  const reached = reachProjects(all, projects, framework, mayRetarget);
  const write = (name: string, text: string): Promise<string> => sandbox.write(`${name}-${framework}.targets`, text);
  const frameworks = await write('frameworks', frameworkOverrides(work, reached));
  const targets = `${work}/${HOST}/Repository.targets`;
  const references = await write('references', referenceOverrides(work, targets, reached, benchmarks));
  const paths = projects.map(({ path }) => path);
  await msbuild(sandbox, sdk, ['-clp:ErrorsOnly', ...args, `${HOST}/Host.csproj`], {
    PerfbotFramework: framework,
    PerfbotOutput: `${work}/${OUTPUT_FOLDER}/${framework}`,
    PerfbotHasBenchmarks: String(benchmarks !== undefined),
    PerfbotUsesGenerators: String(await usesGenerators(sandbox)),
    PerfbotProjects: await listProjects(sandbox, paths),
    BeforeTargetFrameworkInferenceTargets: frameworks,
    CustomAfterDirectoryBuildTargets: references,
    // The outer build of a project with several frameworks reads neither of those.
    CustomAfterMicrosoftCommonCrossTargetingTargets: await write('outer', importing([frameworks, references])),
  });
}

/** Any text counts, since a template or a script may write the code. */
function usesGenerators(sandbox: StepSandbox): Promise<boolean> {
  return filesOf(sandbox).contain({ names: ['*'], skipped: ['.git', '.perfbot*'] }, USES_GENERATOR);
}
