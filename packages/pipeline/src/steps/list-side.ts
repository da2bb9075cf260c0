import type { BuildPlan, RunnerBuilds } from '@perfbot/build';
import { type Plan, slicingOf } from '@perfbot/config';
import { type BenchmarkList, withVariables } from '@perfbot/harnesses';
import { describeSystem, type StepSandbox, tryAgain } from '@perfbot/sandbox';
import { type BuiltSide, listBenchmarks } from '@perfbot/timing';
import type { JobLog } from '../job-log.js';
import { knownList, type LoadedFile, loadFiles } from './benchmark-files.js';

/** A built side, with its benchmarks. */
export interface ListedSide extends BuiltSide {
  system: string;
  /** Those of the snippet, or of the suite's project. */
  list: BenchmarkList;
  benchmarkFiles: LoadedFile[];
  /** It could not use the last commit's benchmark files. */
  hasOwnFiles?: boolean;
  /** Where it has another commit's benchmark files: builds the side with its own. Null if that fails. */
  withOwnFiles?: () => Promise<ListedSide | null>;
}

const NOTHING: BenchmarkList = { benchmarks: [], unmatched: [], runtime: [], warnings: [] };

export function listsOf({ list, benchmarkFiles }: ListedSide): BenchmarkList[] {
  return [list, ...benchmarkFiles.flatMap((file) => knownList(file) ?? [])];
}

/** Compiles the benchmarks against a build, and lists them. From here on there is no network. */
export async function listSide(
  { side, dir, toolchain }: BuildPlan,
  plan: Plan,
  runners: RunnerBuilds,
  log: JobLog,
): Promise<ListedSide> {
  const {
    harness: { runner },
    task,
    suite,
  } = plan;
  const project = runner?.files ? undefined : suite?.benchmarks.find(slicingOf);

  const { sandbox, compiler, system, compiled } = await log.step('compile', [side], async () => {
    const sandbox = await runners.openSandbox(dir, toolchain, log.of(side));
    const plain = sandbox.forStep({ subject: suite ? 'Compiling the benchmarks' : 'Compiling the snippet' });
    const compiler: StepSandbox = { ...plain, run: (program) => tryAgain(() => plain.run(program), sandbox.log) };
    const system = await describeSystem(compiler, toolchain.imageId);
    const compiled = runner && (!suite || project) ? await runner.compile(compiler, task) : NOTHING;
    return { sandbox, compiler, system, compiled };
  });

  const ofSuite = suite && { PERFBOT_DATA: sandbox.folders.data, ...suite.params };
  const built: BuiltSide = { side, sandbox, variables: (own) => ({ ...ofSuite, ...own, ...task.request.env }) };
  const variables = built.variables(project?.env);
  return log.step('load', [side], async () => ({
    ...built,
    system,
    list:
      'command' in compiled
        ? await listBenchmarks({ sandbox, program: withVariables(compiled, variables) }, task.request.filters, '')
        : {
            ...compiled,
            benchmarks: compiled.benchmarks.map((one) => ({ ...one, program: withVariables(one.program, variables) })),
          },
    benchmarkFiles: await loadFiles(built, compiler, plan),
  }));
}
