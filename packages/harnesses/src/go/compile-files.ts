import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { StepError } from '@perfbot/contracts';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { quoted } from '../common/shell.js';
import type { BenchmarkFile } from '../harness.js';
import type { Task } from '../task.js';
import { type CompiledFile, compile } from './builder.js';
import { listerOf, programMaker } from './programs.js';

export const unslicedReason = ({ version }: CompiledFile): string =>
  `the testing package of ${version.replace(/^go/, 'Go ')} is not as perfbot knows it`;

function stockHarnessOf(file: CompiledFile, lister: Program): BenchmarkFile['ownHarness'] {
  const output = `${file.output}/${createHash('sha256').update(file.path).digest('hex').slice(0, 12)}.txt`;
  const folder = quoted(`./${posix.dirname(file.path)}`);
  const flags = (names: string[]): string =>
    ['-test.run=^$', `-test.bench=^(${names.join('|')})$`, '-test.benchtime=100ms', '-test.benchmem']
      .map(quoted)
      .join(' ');
  return {
    name: 'go test',
    lister,
    run: (names) =>
      `root=$PWD; cd ${folder} && "$root"/${quoted(`${file.output}/test`)} ${flags(names)} > "$root"/${quoted(output)}`,
    output,
    format: 'go',
    omitsPath: true,
    neededBecause: unslicedReason(file),
  };
}

function excludedFile(path: string): BenchmarkFile {
  const warning = `${path} was left out by its build constraints. To set a tag, give the suite's entry env: { GOFLAGS: -tags=NAME }.`;
  const listed = { names: [], skipped: [], faults: [], runtime: [], warnings: [warning] };
  return { path, program: { command: [], env: {} }, listed, ownHarness: null };
}

/** Test files with no benchmarks get no entry. */
export async function compileFiles(
  sandbox: StepSandbox,
  _: Task,
  paths: string[],
  variables: Record<string, string>,
): Promise<BenchmarkFile[]> {
  const programOf = programMaker(sandbox);
  async function fileOf(file: CompiledFile): Promise<BenchmarkFile> {
    const { path, failure } = file;
    if (file.isExcluded) return excludedFile(path);
    if (failure) return { path, program: new StepError(failure.message, failure.excerpt), ownHarness: null };
    const lister = await listerOf(sandbox, file);
    if (file.isUnsliced) return { path, program: lister, ownHarness: stockHarnessOf(file, lister) };
    return { path, program: programOf(file), lister, ownHarness: null };
  }
  return Promise.all((await compile(sandbox, { paths }, variables)).map(fileOf));
}
