// A container's NuGet folder ends with it, so each side would download the same packages.

import { StepError } from '@perfbot/contracts';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { filesOf, variableIn } from '@perfbot/sandbox';
import type { BuildSandbox, InstallResult } from '../../harness.js';
import type { Task } from '../../task.js';
import { requestedFrameworks } from '../frameworks.js';
import { findSdk } from '../sdk.js';
import { layHost, runHost } from './host-project.js';
import { PACKAGES_FOLDER } from './manifest.js';
import { planBuild, usesProjects } from './plan-build.js';

const RESTORE_FILES = [
  '**/*.{*proj,projitems,props,targets}',
  '**/{nuget,NuGet,Nuget}.{config,Config}',
  '**/global.json',
];

function withPackages(sandbox: StepSandbox, run: StepSandbox['run']): StepSandbox['run'] {
  const NUGET_PACKAGES = `${sandbox.folders.work}/${PACKAGES_FOLDER}`;
  return ({ command, env }: Program) => run({ command, env: { NUGET_PACKAGES, ...env } });
}

/** Fills a folder of packages from the project files alone, once for all commits that have the same. The sandbox that it returns uses that. */
export async function installPackages(sandbox: BuildSandbox, task: Task): Promise<BuildSandbox> {
  const home = await variableIn({ ...sandbox, run: sandbox.inspect }, 'HOME');
  if (home !== sandbox.folders.scratch || !usesProjects(task)) return sandbox;
  const files = (await sandbox.files.list(RESTORE_FILES, ['.git', 'node_modules'])).map(({ path }) => path);
  if (!files.some((path) => path.endsWith('proj'))) return sandbox;

  const recipe = [task.paths, task.config.settings, requestedFrameworks(task.request)];
  const run = (own: StepSandbox): Promise<InstallResult> => restore({ ...own, run: withPackages(own, own.run) }, task);
  await sandbox.install({ files, texts: {}, recipe, run });
  return { ...sandbox, run: withPackages(sandbox, sandbox.run), runScript: withPackages(sandbox, sandbox.runScript) };
}

/** Each side still restores for itself. So it gets what this lacks, resolves floating versions anew, and says what is wrong. */
async function restore(sandbox: StepSandbox, task: Task): Promise<InstallResult> {
  let isForOneJob = false;
  try {
    const sdk = await findSdk(sandbox, task);
    await layHost(sandbox);
    const plan = await planBuild(sandbox, task, sdk);
    for (const framework of plan.frameworks) await runHost(sandbox, sdk, plan, framework, ['-target:Restore']);
  } catch (error) {
    if (!(error instanceof StepError) || error.reason !== 'error') throw error;
    isForOneJob = true;
  }
  await filesOf(sandbox).keepOnly(PACKAGES_FOLDER);
  return { isLocked: true, ranInstallScripts: false, dependencies: {}, substitutes: {}, unbuilt: [], isForOneJob };
}
