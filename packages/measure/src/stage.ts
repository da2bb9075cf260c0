import type { AnswerOf } from '@perfbot/harness';
import type { Side } from '@perfbot/results';
import type { JobContext } from './job-context.js';
import { describeSystem } from './machine.js';
import { Launch, type Launcher } from './timing/launch.js';

/** A built side, ready to be launched. */
export interface Stage {
  side: Side;
  launcher: Launcher;
  system: string;
  loaded: AnswerOf<'loaded'>;
}

/** Compiles the snippet against the build in `dir`, and asks it for its benchmarks. From here on there is no network. */
export async function setStage(context: JobContext, side: Side, dir: string): Promise<Stage> {
  const { callSeconds, buildSeconds, memoryBytes } = context.settings.limits;
  const log = context.log.of(side);

  const { launcher, system } = await context.step('compile', [side], async () => {
    const { box, workbench: createWorkbench } = await context.openPlace(dir, 'tmp', 'none');
    const workbench = createWorkbench({ subject: 'Compiling the snippet', seconds: buildSeconds, env: {}, log });
    const system = await describeSystem(workbench);
    const { command, env } = await context.harness.compile(workbench, context.task);
    const program = { command, env: { ...env, ...context.task.request.env } };
    return { system, launcher: { box, program, callSeconds, memoryBytes, log } };
  });

  const launch = new Launch(launcher, true);
  const loaded = await context.step('load', [side], async () => {
    try {
      const answer = await launch.start();
      await launch.finish(false);
      return answer;
    } finally {
      await launch.dispose();
    }
  });
  return { side, launcher, system, loaded };
}
