import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { CONFIG_PATH, StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import { quoted, shell, writeText } from '../../common/shell.js';
import type { BenchmarkFile } from '../../harness.js';
import type { Task } from '../../task.js';
import { type BuildRecord, readRecord } from '../build-record.js';
import { commandFor, OWN_FOLDER, runCargo } from '../cargo.js';
import { type Executable, slicedPrograms, variablesOf } from './program.js';
import { CRITERION, DIVAN, LIBTEST, type WholeLaunches } from './whole-launches.js';

/** Each harness reads variables of its own. */
const FIND_SIGNS = 'for sign in PERFBOT_RUST_LAUNCH DIVAN_ CRITERION_; do ! grep -qaF $sign "$1" || echo $sign; done';
const AS_COMMAND = `Name only files of criterion, divan or #[bench] in ${CONFIG_PATH}, and make others commands.`;
/** Cargo then compiles them again. */
const FORGET = 'folder=$1; shift; for crate; do rm -rf "$folder/../.fingerprint/$crate"-????????????????; done';

/** Both sides are given one command, so each has a script of the same name that starts its own program. */
async function inWholeLaunches(
  sandbox: StepSandbox,
  record: BuildRecord,
  target: Executable,
  harness: WholeLaunches,
  env: Record<string, string>,
): Promise<BenchmarkFile> {
  const { work, scratch } = sandbox.folders;
  const script = `${OWN_FOLDER}/run-${createHash('sha256').update(target.path).digest('hex').slice(0, 16)}`;
  const variables = Object.entries({ ...variablesOf(work, record, target), CRITERION_HOME: `${scratch}/criterion` });
  const command = ['env', ...variables.map(([name, value]) => `${name}=${value}`), target.executable].map(quoted);
  await writeText(sandbox, script, `cd ${quoted(`./${target.invocation.folder}`)} && exec ${command.join(' ')} "$@"\n`);

  const listing = await sandbox.call('Listing the benchmarks', {
    command: ['sh', '-c', `exec >&4; ${harness.list}`, script],
    env,
  });
  const run = (names: string[], isAll = false): string =>
    ['sh', script, ...harness.arguments, ...(isAll ? [] : harness.choose(names))].map(quoted).join(' ');
  return {
    path: target.path,
    program: { command: ['sh', script], env },
    listed: { names: harness.namesIn(listing), skipped: [], faults: [], runtime: [record.compiler], warnings: [] },
    ownHarness: { name: harness.name, format: harness.name, omitsPath: true, run, neededBecause: harness.reason },
  };
}

/** Compiles a target again with its harness as that is, for when the other side's can't be sliced. */
async function withoutRunner(sandbox: StepSandbox, target: Executable): Promise<void> {
  const { name, invocation, executable, hasLibtest } = target;
  const crates = hasLibtest ? [invocation.name] : ['criterion', 'codspeed-criterion-compat-walltime'];
  await shell(sandbox, FORGET, posix.dirname(executable), ...crates);
  const built = await runCargo(sandbox, invocation, [...commandFor([name]), '--offline'], { PERFBOT_RUST_STOCK: '1' });
  if (!built.executables.has(name))
    throw new StepError(`${target.path} doesn't compile for whole launches.`, built.output);
}

async function fileOf(
  sandbox: StepSandbox,
  record: BuildRecord,
  target: Executable,
  env: Record<string, string>,
): Promise<BenchmarkFile> {
  const { path, executable, hasLibtest } = target;
  const signs = await shell(sandbox, FIND_SIGNS, executable);
  if (!hasLibtest && !signs) throw new StepError(`${path} has a harness that perfbot doesn't know. ${AS_COMMAND}`);
  const harness = hasLibtest ? LIBTEST : signs.startsWith('DIVAN') ? DIVAN : CRITERION;
  const whole = (): Promise<BenchmarkFile> => inWholeLaunches(sandbox, record, target, harness, env);
  if (!signs.includes('PERFBOT')) return whole();
  const compilePlainly = (): Promise<BenchmarkFile> =>
    withoutRunner(sandbox, target).then(whole).catch(brokenFile(path));
  return { path, ...(await slicedPrograms(sandbox, record, target)), compilePlainly, ownHarness: null };
}

const brokenFile =
  (path: string) =>
  (error: unknown): BenchmarkFile => {
    if (!(error instanceof StepError)) throw error;
    return { path, program: error, ownHarness: null };
  };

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
    const broken = brokenFile(path);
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
