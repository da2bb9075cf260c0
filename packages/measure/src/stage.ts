import type { Catalogue, Program } from '@perfbot/harness';
import type { Side } from '@perfbot/results';
import { openWithKit } from './building/kit.js';
import { matchesFilters } from './filter.js';
import type { JobContext } from './job-context.js';
import { describeSystem } from './machine.js';
import { Launch, type Launcher } from './timing/launch.js';

/** A built side, ready to be launched. */
export interface Stage {
  side: Side;
  /** Each benchmark brings its own program. */
  launcher: Omit<Launcher, 'program'>;
  system: string;
  catalogue: Catalogue;
}

/** Compiles the snippet against the build in `dir`, and asks it for its benchmarks. From here on there is no network. */
export async function setStage(context: JobContext, side: Side, dir: string): Promise<Stage> {
  const { callSeconds, buildSeconds, memoryBytes } = context.settings.limits;
  const log = context.log.of(side);

  const { launcher, system, compiled } = await context.step('compile', [side], async () => {
    const { box, workbench: createWorkbench } = await openWithKit(context, dir);
    const workbench = createWorkbench({ subject: 'Compiling the snippet', seconds: buildSeconds, env: {}, log });
    const system = await describeSystem(workbench);
    const compiled = await context.harness.compile(workbench, context.task);
    return { system, compiled, launcher: { box, callSeconds, memoryBytes, log } };
  });

  const { env, filters } = context.task.request;
  const withVariables = (program: Program): Program => ({ ...program, env: { ...program.env, ...env } });
  const catalogue =
    'command' in compiled
      ? await context.step('load', [side], () => load({ ...launcher, program: withVariables(compiled) }, filters))
      : {
          ...compiled,
          benchmarks: compiled.benchmarks.map((one) => ({ ...one, program: withVariables(one.program) })),
        };
  return { side, launcher, system, catalogue };
}

async function load(launcher: Launcher, filters: string[]): Promise<Catalogue> {
  const launch = new Launch(launcher, true);
  try {
    const { benchmarks, runtime } = await launch.start();
    await launch.finish(false);
    const names = benchmarks.map(({ name }) => name);
    const plain = { program: launcher.program, hasOwnEngine: false, baseline: null, disassembly: null };
    return {
      benchmarks: names.filter((name) => matchesFilters(name, filters)).map((name) => ({ name, ...plain })),
      unmatched: names.filter((name) => !matchesFilters(name, filters)),
      runtime,
      warnings: [],
    };
  } finally {
    await launch.dispose();
  }
}
