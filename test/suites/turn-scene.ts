// Two sides' sandboxes with nothing around them, so that launches too short to take turns in a job can be made to.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { OUTPUT_SIGNS, TIMER_FILES } from '@perfbot/harnesses';
import { PIPELINE_DEFAULTS } from '@perfbot/pipeline';
import {
  createDockerBackend,
  createProcessBackend,
  Deadline,
  installTools,
  JobSandboxes,
  plainImage,
} from '@perfbot/sandbox';
import { onTestFinished } from 'vitest';
import { CommandRunner } from '../../packages/timing/src/commands/command-runner.js';
import { launchJointly } from '../../packages/timing/src/commands/turns/joint-launch.js';
import { variantsOf } from '../../packages/timing/src/commands/variants.js';
import { scratch } from '../pipeline/scene.js';
import { engine } from '../support/services.js';

/** A command that works for this much CPU time, however busy the machine is. */
export const work = (seconds) => `perl -e 'do { 1 for 1 .. 1e4 } while (times)[0] + (times)[1] < ${seconds}'`;

/** Returns a function that launches a benchmark on both sides, where `$SIDE` is `base` or `head`. */
export async function bothSides(kind = 'process', signal = new AbortController().signal) {
  const dir = scratch();
  const backend =
    kind === 'docker' ? await createDockerBackend(engine.socket, dir, { env: {} }) : createProcessBackend(process.env);
  const rules = {
    limits: PIPELINE_DEFAULTS.limits,
    deadline: new Deadline(120, Date.now(), signal),
    signs: OUTPUT_SIGNS,
  };
  mkdirSync(join(dir, 'data'));
  const sandboxes = new JobSandboxes(backend, await installTools(TIMER_FILES, dir), join(dir, 'data'), rules);
  onTestFinished(() => sandboxes.closeAll());
  const sides = [];
  for (const role of ['base', 'head']) {
    const sandbox = await sandboxes.open({ dir: join(dir, role), environment: plainImage(engine.image), log() {} });
    sides.push({ role, sandbox, side: { commit: role, label: role }, variables: () => ({ SIDE: role }) });
  }

  return async function launch(benchmark, { stages = [1], followsClaims = false } = {}) {
    const runners = sides.map((side) => new CommandRunner(benchmark, side));
    // As after a warm-up. A short sleep could pass while the other side's container starts.
    await Promise.all(runners.map((runner) => runner.run('Nothing', ['true'], {})));
    const clocks = new Map(stages.map((stage) => [stage, { isSerial: true, counts: 'cpu' }]));
    const options = { clocks, cores: 2, parallelCores: 0, followsClaims };
    const launches = await launchJointly(variantsOf(benchmark)[0], runners, options).finally(() =>
      Promise.all(runners.map(({ timer }) => timer.close())),
    );
    return runners.map((runner) => {
      const { result, stages, printed } = launches.get(runner);
      return { ...stages.get(1), printed, time: result.values.find(({ metric }) => metric === 'time').value };
    });
  };
}
