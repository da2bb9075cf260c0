import { StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import type { BenchmarkFile } from '../../harness.js';
import type { Task } from '../../task.js';
import { isNamed } from '../building/choose-targets.js';
import { commandLine, ownFault } from '../building/commands.js';
import { type Executable, readManifest } from '../building/manifest.js';
import { FOLDER } from '../paths.js';
import { programOf } from './program.js';

const RESULTS = `${FOLDER}/results.json`;
const LIST = 'exec "$0" --benchmark_list_tests=true >&4';

const escaped = (name: string): string => name.replace(/[.[\]{}()*+?$|]/g, '[$&]').replace(/[\\^]/g, '\\$&');

/** The build has compiled them. Rows are named after the target, which stays when a benchmark moves to another source. */
export async function loadExecutables(
  sandbox: StepSandbox,
  _task: Task,
  paths: string[],
  variables: Record<string, string>,
): Promise<BenchmarkFile[]> {
  const { executables } = await readManifest(sandbox);
  const files: BenchmarkFile[] = [];
  for (const one of executables.filter((each) => isNamed(paths, each)))
    files.push({ path: one.name, ownHarness: null, ...(await load(sandbox, one, variables)) });
  return files;
}

async function load(
  sandbox: StepSandbox,
  { name, path, outcome }: Executable,
  env: Record<string, string>,
): Promise<Pick<BenchmarkFile, 'program'> & Partial<BenchmarkFile>> {
  if ('sliced' in outcome) return { program: programOf(outcome.sliced) };
  if ('failure' in outcome) return { program: new StepError(`${name} doesn't compile.`, outcome.failure) };

  const lister = { command: ['sh', '-c', LIST, `./${path}`], env };
  const printed = await sandbox.call(`Listing the benchmarks of ${name}`, lister).catch(ownFault);
  if (printed instanceof StepError) return { program: printed };
  const run = (names: string[], isAll?: boolean): string =>
    commandLine([
      ...[`./${path}`, `--benchmark_out=${RESULTS}`, '--benchmark_out_format=json'],
      ...(isAll ? [] : [`--benchmark_filter=^(${names.map(escaped).join('|')})$`]),
    ]);
  return {
    program: lister,
    listed: { names: printed.split('\n').filter(Boolean), skipped: [], faults: [], runtime: [], warnings: [] },
    ownHarness: {
      name: 'Google Benchmark',
      run,
      output: RESULTS,
      format: 'google-benchmark',
      omitsPath: true,
      neededBecause: outcome.unsliced,
    },
  };
}
