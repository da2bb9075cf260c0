// How a built target is started.
import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { StepError } from '@perfbot/contracts';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { withLayouts } from '../../common/benchmark-program.js';
import { shell } from '../../common/shell.js';
import type { BenchmarkProgram } from '../../harness.js';
import type { BuildRecord, BuiltTarget } from '../build-record.js';

export type Executable = BuiltTarget & { executable: string };

/** Those that Cargo gives a benchmark. */
export function variablesOf(
  work: string,
  record: BuildRecord,
  { invocation, executable, libraryFolders }: Executable,
): Program['env'] {
  return {
    CARGO_MANIFEST_DIR: posix.join(work, invocation.folder),
    CARGO_PKG_NAME: invocation.name,
    LD_LIBRARY_PATH: [...libraryFolders, posix.dirname(executable), record.standardLibrary].join(':'),
  };
}

/** The first is for a folder of notes, and the second where rustup has the linker that can shuffle functions. */
const PREPARE = 'mkdir "$1"; [ "$(uname)" != Linux ] || [ ! -x "$2/ld.lld" ] || echo found';

/** For a target that holds the runner. */
export async function slicedPrograms(
  sandbox: StepSandbox,
  record: BuildRecord,
  target: Executable,
): Promise<{ program: BenchmarkProgram; lister: Program }> {
  const { work, scratch, tools } = sandbox.folders;
  const [own, lld] = [`${scratch}/${randomUUID()}`, posix.join(record.standardLibrary, '../bin/gcc-ld')];
  const canRelink = await shell(sandbox, PREPARE, own, lld);
  const programOf = (executable: string, launch: string): Program => ({
    command: [executable, '--bench'],
    env: {
      ...variablesOf(work, record, target),
      CRITERION_HOME: `${own}/criterion`,
      PERFBOT_RUST_LAUNCH: launch,
      PERFBOT_RUST_NOTES: own,
      PERFBOT_RUST_VERSION: record.compiler,
    },
  });
  async function relink(linker: StepSandbox, seed: number): Promise<Program> {
    if (!canRelink)
      throw new StepError('Linking the benchmarks again takes Linux, and the rust-lld that rustup installs.');
    // Benchmarks find the package's programs beside their own folder.
    const output = `${target.executable}-${seed}`;
    const script = `${tools}/rust/scripts/relink.sh`;
    await linker.run({ command: ['sh', script, `${target.executable}.link`, lld, String(seed), output], env: {} });
    return programOf(output, 'serve');
  }
  const program = programOf(target.executable, 'serve');
  return { program: withLayouts(program, relink), lister: programOf(target.executable, 'list') };
}
