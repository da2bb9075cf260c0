import { CONFIG_PATH, StepError } from '@perfbot/contracts';
import type { BuildSandbox } from '../../harness.js';
import { type Python, WHEEL_BUILDERS } from './choose-python.js';
import { pipInstall } from './environment.js';
import type { Needs } from './needs.js';
import { ENVIRONMENT } from './places.js';
import type { Project } from './project.js';
import { nameOf } from './requirements.js';

const COMPILING = {
  // So that other code can't move a function across cache lines. CFLAGS would replace Python's own, with its -O.
  CPPFLAGS: '-falign-functions=64',
  // The checkout has no tags.
  SETUPTOOLS_SCM_PRETEND_VERSION: '0.0.0',
};

/** For a setuptools that can make no wheel. */
const SETUP_PY = 'cd "$1" && exec "$2" setup.py build --build-lib="$3"';

/** Builds a project with its own backend, and resolves with the folder that holds what it would install. */
export async function buildExtensions(
  sandbox: BuildSandbox,
  project: Project,
  needs: Needs,
  { unmet }: Python,
): Promise<string> {
  const { work, scratch } = sandbox.folders;
  const target = `${scratch}/built-${needs.projects.indexOf(project)}`;
  const requirements = project.buildRequirements ?? [];
  const isSetuptools = requirements.some((one) => nameOf(one) === 'setuptools');
  const makesWheels = !isSetuptools || WHEEL_BUILDERS.some((one) => !unmet.includes(one));
  const hasBackend = makesWheels && requirements.every((one) => !unmet.includes(one));
  async function build(...options: string[]): Promise<unknown> {
    const { command, env } = pipInstall(
      needs,
      '--no-deps',
      `--target=${target}`,
      ...options,
      `${work}/${project.folder}`,
    );
    return sandbox.runScript({ command, env: { ...env, ...COMPILING } });
  }
  const withOwnTools = (): Promise<unknown> =>
    makesWheels
      ? build('--no-build-isolation')
      : sandbox.runScript({
          command: [
            'sh',
            '-c',
            SETUP_PY,
            'perfbot',
            `./${project.folder}`,
            `${work}/${ENVIRONMENT}/bin/python`,
            target,
          ],
          env: COMPILING,
        });
  // A backend that can't be fetched may be here in another release, or lack only a helper that it can do without.
  const isUnfetched = (error: unknown): boolean =>
    error instanceof StepError &&
    /No matching distribution|build dependencies|build-system\.requires/.test(error.excerpt);
  try {
    await (hasBackend
      ? withOwnTools()
      : build().catch((error) => (isUnfetched(error) ? withOwnTools() : Promise.reject(error))));
  } catch (error) {
    if (!(error instanceof StepError) || error.reason !== 'error') throw error;
    const message = `${project.name ?? 'The project'} could not be built with ${requirements.map(nameOf).join(', ')}. To build it in another way, set build in ${CONFIG_PATH}.`;
    throw new StepError(message, error.excerpt, error.reason, error.code);
  }
  return target;
}
