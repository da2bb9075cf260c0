// Runs the scripts that turn the installed repository into what the benchmarks load, and links its packages.

import type { Built } from '../building/build-repository.js';
import { join, resolve } from '../runner/system/paths.js';
import { INSTALL_SCRIPTS } from './build-scripts.js';
import { useRegistry } from './install-package-manager.js';
import { installedVersions } from './installed-versions.js';
import { linkLocalDependencies, linkOwnPackages } from './link.js';
import { findNeeds, missingFiles } from './needs/find-needs.js';
import { isNative } from './needs/is-native.js';
import { choosePackageManager } from './package-manager.js';
import { readPackage } from './packages.js';
import type { BuildSteps } from './plan-build.js';
import { forBuilding, packagesOf, readProject, withManifests } from './project.js';
import { answer, env, runProgram } from './run-program.js';
import { blockPublishing } from './system/block-publishing.js';
import { watchScripts } from './system/watch-scripts.js';

async function lacksFiles(benchmarks: string[]): Promise<boolean> {
  const needs = await findNeeds(readProject('.'), benchmarks);
  return needs.unparsed.length > 0 || missingFiles(needs).length > 0;
}

async function runSteps({
  projects: dirs,
  steps,
  benchmarks,
}: BuildSteps): Promise<Omit<Built, 'dependencies'> | null> {
  const projects = dirs.map(readProject).map(forBuilding);
  const packages = projects.flatMap(packagesOf);
  useRegistry(choosePackageManager(readPackage('.')?.manifest ?? {}));
  const watch = watchScripts(env, packages);
  Object.assign(env, watch.variables);
  Object.assign(
    env,
    blockPublishing(
      env,
      steps.map(({ manager }) => manager),
    ),
  );
  // pnpm's programs look for what it has hoisted in the folder where they were installed.
  env.NODE_PATH ??= resolve('node_modules/.pnpm/node_modules');
  // An addon's install script would take a released binary.
  if (packages.some(isNative)) env.npm_config_build_from_source = 'true';

  const warnings: string[] = [];
  let isLacking: boolean | undefined;
  for (const { dir, name, manager, mayFail, isOnlyForMissing } of steps) {
    if (isOnlyForMissing) isLacking ??= await lacksFiles(benchmarks ?? []);
    if (isOnlyForMissing && !isLacking) continue;
    linkLocalDependencies(projects);
    // An earlier script may have rewritten a manifest, and taken the later ones out of what is to be published.
    const edited = dirs.map(readProject).map(forBuilding).flatMap(packagesOf);
    if (!edited.find((one) => one.dir === dir)?.manifest.scripts?.[name]) continue;
    if (withManifests(edited, () => runProgram(manager, ['run', name], dir))) continue;
    if (!mayFail) {
      console.log(
        `error: The script ${name} of ${join(dir, 'package.json')} failed on Node ${process.versions.node}. If it needs another, pin that in .nvmrc. To build in another way, set build in .github/perfbot.yml.`,
      );
      return null;
    }
    warnings.push(
      `The script ${name} of ${join(dir, 'package.json')} failed, and the build went on without it. The log has its output.`,
    );
  }
  return { warnings, isSelfContained: warnings.length === 0 && watch.isSelfContained() };
}

await answer(async (build: BuildSteps): Promise<Built | null> => {
  const ran = build.steps.length > 0 ? await runSteps(build) : { warnings: [], isSelfContained: false };
  if (!ran) return null;
  const mayHaveInstalled = build.hasOwnBuild || build.steps.some(({ name }) => INSTALL_SCRIPTS.includes(name));
  const dependencies = mayHaveInstalled && !ran.isSelfContained ? installedVersions(build.projects) : {};
  if (build.isLinked) linkOwnPackages(build);
  return { ...ran, dependencies };
});
