import { StepError } from '@perfbot/contracts';
import { runConfiguredBuild } from '../../common/configured-build.js';
import { checkRuntimeKind } from '../../common/own-runtime.js';
import type { BuildResult, BuildSandbox } from '../../harness.js';
import type { Task } from '../../task.js';
import { buildExecutables } from './build-executables.js';
import { buildForSnippet, snippetSearch } from './build-for-snippet.js';
import { chooseTargets } from './choose-targets.js';
import { standInForSubmodule } from './configure.js';
import { BUILD_ADVICE, configureProject, type Search } from './configure-project.js';
import { findProject } from './find-project.js';
import { writeManifest } from './manifest.js';
import { BIN, INSTALL_ADVICE, provideTools } from './provide-tools.js';

const ASKS_FOR_LIBRARY =
  /\b(find_package|find_library|pkg_check_modules|\w*link_libraries)\s*\([^()]{0,2000}\bbenchmark\b/i;
const BRINGS_LIBRARY =
  /(REPOSITORY\s+\S{0,40}|gh:)google\/benchmark|google\/benchmark\/archive|add_subdirectory\s*\([^()]*\/(google[_-]?)?benchmark\b/i;
const STAND_IN = "The repository's own copy of Google Benchmark could not be fetched, so the installed one was used.";

/** A commit from before the benchmarks has none, and its rows then count as added. */
const noBenchmarks = (): StepError =>
  new StepError(
    `CMake has no executable with benchmarks of Google Benchmark. ${BUILD_ADVICE}`,
    '',
    'error',
    'missing-api',
  );

export async function buildRepository(sandbox: BuildSandbox, { config, paths: globs }: Task): Promise<BuildResult> {
  const isSnippet = globs.length === 0;
  if (isSnippet) checkRuntimeKind(config, 'C++', []);
  const paths = isSnippet ? [] : (await sandbox.files.list(globs)).map(({ path }) => path);
  const project = await findProject(sandbox, paths);
  const { scripts } = project;
  await provideTools(sandbox, isSnippet || (ASKS_FOR_LIBRARY.test(scripts) && !BRINGS_LIBRARY.test(scripts)));
  const lacksSubmodule = await standInForSubmodule(sandbox);
  if (config.build) await runConfiguredBuild(sandbox, config.build, { bin: BIN });

  const search: Search = isSnippet
    ? snippetSearch(config.settings?.libraries ?? [])
    : {
        wishes: [false, true].map((tests) => ({ benchmarks: true, tests })),
        variables: {},
        choose: (targets) => chooseTargets(sandbox, targets, paths),
      };
  const roots = isSnippet && project.roots.length === 0 ? [`${sandbox.folders.tools}/cmake/no-project`] : project.roots;
  const configured = await configureProject(sandbox, { scripts, roots }, config.build !== undefined, search);
  if (!configured)
    throw isSnippet ? new StepError(`CMake can't find Google Benchmark. ${INSTALL_ADVICE}`) : noBenchmarks();

  const warnings = lacksSubmodule || configured.folder.usesStandIn ? [STAND_IN] : [];
  const executables = isSnippet ? [] : await buildExecutables(sandbox, configured);
  if (!isSnippet && executables.length === 0) throw noBenchmarks();
  const snippet = isSnippet ? await buildForSnippet(sandbox, configured, warnings) : undefined;
  await writeManifest(sandbox, { executables, snippet });
  return { isLocked: false, ranInstallScripts: false, dependencies: {}, substitutes: {}, warnings };
}
