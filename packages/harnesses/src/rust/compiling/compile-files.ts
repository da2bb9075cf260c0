import { createHash } from 'node:crypto';
import { CONFIG_PATH, StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import { quoted, shell, writeText } from '../../common/shell.js';
import type { BenchmarkFile } from '../../harness.js';
import type { Task } from '../../task.js';
import { type BuildRecord, readRecord } from '../build-record.js';
import { OWN_FOLDER } from '../cargo.js';
import { type Executable, slicedPrograms, variablesOf } from './program.js';
import { CRITERION, DIVAN, LIBTEST, type WholeLaunches } from './whole-launches.js';

/** Each harness reads variables of its own. */
const FIND_SIGNS = 'for sign in PERFBOT_RUST_LAUNCH DIVAN_ CRITERION_; do ! grep -qaF $sign "$1" || echo $sign; done';
const AS_COMMAND = `Name only files of criterion, divan or #[bench] in ${CONFIG_PATH}, and make others commands.`;

/** Both sides are given one command, so each has a script of the same name that starts its own program. */
async function ownHarnessOf(
  sandbox: StepSandbox,
  record: BuildRecord,
  target: Executable,
  harness: WholeLaunches,
): Promise<{ script: string; ownHarness: NonNullable<BenchmarkFile['ownHarness']> }> {
  const { work, scratch } = sandbox.folders;
  const script = `${OWN_FOLDER}/run-${createHash('sha256').update(target.path).digest('hex').slice(0, 16)}`;
  const variables = Object.entries({ ...variablesOf(work, record, target), CRITERION_HOME: `${scratch}/criterion` });
  const command = ['env', ...variables.map(([name, value]) => `${name}=${value}`), target.executable].map(quoted);
  await writeText(sandbox, script, `cd ${quoted(`./${target.invocation.folder}`)} && exec ${command.join(' ')} "$@"\n`);
  const run = (names: string[], isAll = false): string =>
    ['sh', script, ...harness.arguments, ...(isAll ? [] : harness.choose(names))].map(quoted).join(' ');
  return { script, ownHarness: { name: harness.name, format: harness.format, run, neededBecause: harness.reason } };
}

async function fileOf(
  sandbox: StepSandbox,
  record: BuildRecord,
  target: Executable,
  env: Record<string, string>,
): Promise<BenchmarkFile> {
  const { path, executable, hasLibtest } = target;
  const signs = await shell(sandbox, FIND_SIGNS, executable);
  if (signs.includes('PERFBOT')) {
    if (hasLibtest) return { path, ...(await slicedPrograms(sandbox, record, target)), ownHarness: null };
    // The other side's criterion may be one that can't be sliced.
    const { ownHarness } = await ownHarnessOf(sandbox, record, target, CRITERION);
    return {
      path,
      ...(await slicedPrograms(sandbox, record, target)),
      ownHarness: { ...ownHarness, neededBecause: null },
    };
  }
  const harness = hasLibtest ? LIBTEST : signs.includes('DIVAN') ? DIVAN : signs && CRITERION;
  if (!harness) throw new StepError(`${path} has a harness that perfbot doesn't know. ${AS_COMMAND}`);

  const { script, ownHarness } = await ownHarnessOf(sandbox, record, target, harness);
  const listing = await sandbox.call('Listing the benchmarks', {
    command: ['sh', '-c', `exec >&4; ${harness.list}`, script],
    env,
  });
  const listed = { names: harness.namesIn(listing), skipped: [], faults: [], runtime: [record.compiler], warnings: [] };
  return { path, program: { command: ['sh', script], env }, listed, ownHarness };
}

/** The build has compiled them. A glob may also match modules, which are no targets. */
export async function compileFiles(
  sandbox: StepSandbox,
  task: Task,
  paths: string[],
  variables: Record<string, string>,
): Promise<BenchmarkFile[]> {
  const record = await readRecord(sandbox);
  const files: BenchmarkFile[] = [];
  for (const path of paths) {
    const target = record.targets.find((one) => one.path === path);
    const broken = (error: unknown): BenchmarkFile => {
      if (!(error instanceof StepError)) throw error;
      return { path, program: error, ownHarness: null };
    };
    if (target?.executable)
      files.push(await fileOf(sandbox, record, { ...target, executable: target.executable }, variables).catch(broken));
    else if (target?.error) files.push(broken(new StepError(target.error.message, target.error.excerpt)));
    else if (task.paths.includes(path))
      files.push(
        broken(new StepError(`${path} is no target of Cargo's. Give it a [[bench]] in its package's Cargo.toml.`)),
      );
  }
  return files;
}
