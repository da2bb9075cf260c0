import { runConfiguredBuild } from '../../common/configured-build.js';
import { checkRuntimeKind } from '../../common/own-runtime.js';
import { shell, writeText } from '../../common/shell.js';
import type { BuildResult, BuildSandbox } from '../../harness.js';
import type { Task } from '../../task.js';
import { buildExtensions } from './build-extensions.js';
import { openCheckout } from './checkout.js';
import { choosePython, type Pythons } from './choose-python.js';
import {
  createEnvironment,
  installedVersions,
  installLacking,
  makeDoWithout,
  provideEnvironment,
} from './environment.js';
import { findNeeds, type Needs } from './needs.js';
import { BUILD_NOTE, ENVIRONMENT, SKIPPED_FOLDERS } from './places.js';

const HAS_PYTEST = 'ls -d "$1"/lib/*/site-packages/pytest 2>/dev/null || true';

/** The commands run in an environment of this side's own, so that `pip install .` reaches no other. */
async function buildAsConfigured(
  sandbox: BuildSandbox,
  commands: string[],
  needs: Needs,
  { chosen, others }: Pythons,
): Promise<{ environment: string; warnings: string[] }> {
  await createEnvironment(sandbox, chosen, needs, true);
  const home = `${sandbox.folders.work}/${ENVIRONMENT}`;
  const env = { VIRTUAL_ENV: home, UV_PROJECT_ENVIRONMENT: home, PIP_USER: '0' };
  await runConfiguredBuild(sandbox, commands, { bin: `${ENVIRONMENT}/bin`, env });
  if (await shell(sandbox, HAS_PYTEST, '.venv')) return { environment: '.venv', warnings: [] };
  if (!chosen.missing.includes('pytest') || (await shell(sandbox, HAS_PYTEST, ENVIRONMENT)))
    return { environment: ENVIRONMENT, warnings: [] };
  const [least, python] = [
    { ...needs, essential: [], forTests: [] },
    { ...chosen, missing: ['pytest'] },
  ];
  const failure = await installLacking(sandbox, least, python);
  return {
    environment: ENVIRONMENT,
    warnings: failure ? [await makeDoWithout(sandbox, least, python, await others(), failure)] : [],
  };
}

export async function buildRepository(sandbox: BuildSandbox, task: Task): Promise<BuildResult> {
  checkRuntimeKind(task.config, 'Python', []);
  const checkout = await openCheckout(sandbox.files);
  const listed = task.paths.length > 0 ? await sandbox.files.list(task.paths, ['.git', ...SKIPPED_FOLDERS]) : [];
  const benchmarks = listed.map(({ path }) => path).filter((path) => path.endsWith('.py'));
  const needs = await findNeeds(checkout, benchmarks, task);
  const pythons = await choosePython(sandbox, needs);

  const { build } = task.config;
  if (!build) await provideEnvironment(sandbox, checkout, needs, pythons);
  const { environment, warnings } = build
    ? await buildAsConfigured(sandbox, build, needs, pythons)
    : { environment: ENVIRONMENT, warnings: [] };
  const dependencies = build ? await installedVersions(sandbox, environment) : {};
  const projects = [];
  for (const project of needs.projects) {
    const built =
      !build && project.buildRequirements ? await buildExtensions(sandbox, project, needs, pythons.chosen) : null;
    const { name, version, roots, versionFiles, entryPoints } = project;
    projects.push({ name, version, roots, versionFiles, entryPoints, built });
  }
  const script = `${sandbox.folders.tools}/python/builder/link_projects.py`;
  const settings = await sandbox.write('projects.json', JSON.stringify(projects));
  await sandbox.run({ command: [`${environment}/bin/python`, '-B', script, settings], env: {} });
  await writeText(sandbox, BUILD_NOTE, JSON.stringify({ environment, harnesses: needs.harnesses }));
  // The machine's packages are part of it, and no commit fixes those.
  return { isLocked: false, ranInstallScripts: false, dependencies, substitutes: {}, warnings };
}
