// Builds a folder with the harness alone, in plain processes, and launches what it makes.
import { join } from 'node:path';
import { LANGUAGES, OUTPUT_SIGNS } from '@perfbot/harnesses';
import { PIPELINE_DEFAULTS } from '@perfbot/pipeline';
import { createProcessBackend, Deadline, installTools, JobSandboxes, plainImage } from '@perfbot/sandbox';

export const { harness, hostVariables } = LANGUAGES.find(({ name }) => name === 'C++');

/** The checkout is the folder's `work`. */
export async function openCheckout(dir, env = {}) {
  const backend = createProcessBackend({ ...process.env, ...env }, [hostVariables]);
  const deadline = new Deadline(Infinity, 0, new AbortController().signal);
  const rules = { limits: PIPELINE_DEFAULTS.limits, deadline, signs: OUTPUT_SIGNS };
  const sandboxes = new JobSandboxes(backend, await installTools(harness.files(), join(dir, 'tools')), dir, rules);
  const sandbox = await sandboxes.open({ dir, environment: plainImage(''), log: () => {} });
  const step = sandbox.forStep({ subject: 'The step' });
  const building = { ...step, files: sandbox.files, inspect: step.run, runScript: step.run };
  return {
    sandbox,
    step,
    building,
    /** Gives the build's result, and each executable by its name. */
    async build(config = {}) {
      const task = { config, paths: ['CMakeLists.txt'] };
      const result = await harness.build(building, task);
      const files = await harness.runner.files.compile(step, task, task.paths, {});
      return { ...result, executables: Object.fromEntries(files.map((file) => [file.path, file])) };
    },
  };
}
