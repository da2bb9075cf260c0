import { join } from 'node:path';
import type { Catalogue, Program, Workbench } from '@perfbot/harness';
import type { Side } from '@perfbot/results';
import { openWithKit } from './building/kit.js';
import type { JobContext } from './job-context.js';
import { loadProgram } from './load-program.js';
import { describeSystem } from './machine.js';
import { SideFiles } from './side-files.js';
import { type LoadedFile, loadFiles } from './suite/benchmark-files.js';
import type { Launcher } from './timing/launch.js';
import { tryAgain } from './try-again.js';

/** A built side, ready to be launched. */
export interface Stage {
  side: Side;
  /** Each benchmark brings its own program. */
  launcher: Omit<Launcher, 'program'>;
  system: string;
  /** The snippet's benchmarks, or the BenchmarkDotNet project's. */
  catalogue: Catalogue;
  benchmarkFiles: LoadedFile[];
  files: SideFiles;
  scratch: SideFiles;
  /** Where it has another commit's benchmark files: builds the side with its own. Null if that fails. */
  withOwnFiles?: () => Promise<Stage | null>;
}

const NOTHING: Catalogue = { benchmarks: [], unmatched: [], runtime: [], warnings: [] };

/** Compiles the benchmarks against the build in `dir`, and lists them. From here on there is no network. */
export async function setStage(context: JobContext, side: Side, dir: string): Promise<Stage> {
  const { callSeconds, buildSeconds, memoryBytes } = context.settings.limits;
  const { request, suite } = context.task;
  const log = context.log.of(side);
  const project = suite?.benchmarks.find(({ benchmarkdotnet }) => benchmarkdotnet);
  const files = new SideFiles(join(dir, 'work'));

  const { launcher, workbench, system, compiled } = await context.step('compile', [side], async () => {
    const { box, workbench: createWorkbench } = await openWithKit(context, dir);
    const subject = suite ? 'Compiling the benchmarks' : 'Compiling the snippet';
    const plain = createWorkbench({ subject, seconds: buildSeconds, env: {}, log });
    const workbench: Workbench = { ...plain, run: (program) => tryAgain(() => plain.run(program), log) };
    const system = await describeSystem(workbench);
    const compiled = !suite || project ? await context.harness.compile(workbench, context.task) : NOTHING;
    return { system, workbench, compiled, launcher: { box, callSeconds, memoryBytes, log } };
  });

  const variables = context.variablesFor(launcher.box, project?.env);
  const withVariables = (program: Program): Program => ({ ...program, env: { ...program.env, ...variables } });
  return context.step('load', [side], async () => ({
    side,
    launcher,
    system,
    files,
    scratch: new SideFiles(join(dir, 'tmp')),
    catalogue:
      'command' in compiled
        ? await loadProgram({ ...launcher, program: withVariables(compiled) }, request.filters, '')
        : {
            ...compiled,
            benchmarks: compiled.benchmarks.map((one) => ({ ...one, program: withVariables(one.program) })),
          },
    benchmarkFiles: await loadFiles(context, { launcher, workbench, files }),
  }));
}
