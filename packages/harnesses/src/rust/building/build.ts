import { StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import semver from 'semver';
import { runConfiguredBuild } from '../../common/configured-build.js';
import type { BuildResult, BuildSandbox } from '../../harness.js';
import type { Task } from '../../task.js';
import { type BuildRecord, type BuiltTarget, RECORD } from '../build-record.js';
import { type Built, commandFor } from '../cargo.js';
import { explain } from './explain.js';
import { installOf, lockedVersions } from './install.js';
import { fileFilters, type PlannedTarget, planFiles } from './plan-files.js';
import { crateNamesIn, planSnippet, SNIPPET } from './plan-snippet.js';
import { type Project, readProject, writeFile } from './project.js';
import { runResolving } from './resolve.js';

const DESCRIBE_COMPILER =
  'cd /; command -v cargo > /dev/null || exit 0; exec >&4; rustc --version; rustc --print target-libdir';

export function recipeOf(task: Task): unknown {
  const { request, config, paths } = task;
  return [
    config.build,
    config.settings,
    request.snippet ? { crates: crateNamesIn(request.snippet.code) } : [paths, fileFilters(task)],
  ];
}

async function plan(sandbox: BuildSandbox, task: Task): Promise<{ project: Project; targets: PlannedTarget[] }> {
  const project = await readProject(sandbox.files);
  return {
    project,
    targets: task.request.snippet ? [planSnippet(project, task)] : await planFiles(sandbox.files, project, task),
  };
}

/** One target's features never reach another. */
function grouped(
  targets: PlannedTarget[],
  keyOf: (target: PlannedTarget) => unknown,
): [PlannedTarget, ...PlannedTarget[]][] {
  const groups = new Map<string, [PlannedTarget, ...PlannedTarget[]]>();
  for (const target of targets) {
    const key = JSON.stringify([target.invocation, keyOf(target)]);
    if (!groups.get(key)?.push(target)) groups.set(key, [target]);
  }
  return [...groups.values()];
}

function outcomeOf(target: PlannedTarget, built: Built): BuiltTarget & { isOwnFault: boolean } {
  const { name } = target;
  const [executable = null, own] = [built.executables.get(name), name ? built.errors.get(name) : undefined];
  const subject = own ? `${target.path} doesn't compile.` : `Cargo could not build ${target.invocation.name}.`;
  const error = executable ? undefined : explain(subject, own ?? built.errors.get('') ?? built.output);
  return { ...target, executable, error, libraryFolders: built.libraryFolders, isOwnFault: own !== undefined };
}

export async function buildRepository(sandbox: BuildSandbox, task: Task): Promise<BuildResult> {
  const described = await sandbox.inspect({ command: ['sh', '-ec', DESCRIBE_COMPILER], env: {} });
  const [version = '', standardLibrary = ''] = described.split('\n');
  if (!version)
    throw new StepError('Cargo is not installed. Install Rust, or name an image that has it in PERFBOT_RUST_IMAGE.');
  const keepGoing = semver.lt(semver.coerce(version) ?? '0.0.0', '1.74.0') ? [] : ['--keep-going'];

  let { project, targets } = await plan(sandbox, task);
  const invocations = grouped(targets, () => null).map(([{ invocation }]) => invocation);
  const hasLibtest = targets.some((target) => target.hasLibtest);
  if (targets.length > 0) await sandbox.install(installOf(project, invocations, hasLibtest, keepGoing));
  if (task.config.build) {
    await runConfiguredBuild(sandbox, task.config.build);
    ({ project, targets } = await plan(sandbox, task));
  }
  if (task.request.snippet) await writeFile(sandbox, SNIPPET.path, 'fn main() {}\n');

  // `env!("CARGO_MANIFEST_DIR")` writes the checkout's path into a program, as any of the repository's scripts may.
  const scripted: StepSandbox = { ...sandbox, run: sandbox.runScript };
  const before = await lockedVersions(sandbox, invocations);
  const warnings = new Set<string>();
  const outcomes: ReturnType<typeof outcomeOf>[] = [];
  for (const group of grouped(targets, ({ name }) => (keepGoing.length > 0 ? name === '' : name))) {
    const [{ name, invocation }] = group;
    const command = [...commandFor(group.map((one) => one.name)), ...(name ? keepGoing : [])];
    const built = await runResolving(scripted, project, invocation, command, warnings);
    outcomes.push(...group.map((target) => outcomeOf(target, built)));
  }
  // What the network or a lack of memory has done must not be cached as the commit's fault.
  const failed = outcomes.filter(({ error, isOwnFault }) => error && (!isOwnFault || /signal: 9/.test(error.excerpt)));
  const isPassing = ({ error }: BuiltTarget): boolean =>
    /signal: 9|spurious network|failed to download/.test(error?.excerpt ?? '');
  const { error } = failed.find(isPassing) ?? (failed.length === outcomes.length ? failed[0] : undefined) ?? {};
  if (error) throw new StepError(error.message, error.excerpt);

  const record: BuildRecord = { compiler: version.replace(/ \(.*/, ''), standardLibrary, targets: outcomes };
  await writeFile(sandbox, RECORD, JSON.stringify(record));
  const dependencies = await lockedVersions(
    sandbox,
    targets.map(({ invocation }) => invocation),
  );
  const fetched = Object.entries(dependencies).filter(([name, versions]) => before[name] !== versions);
  return {
    isLocked: fetched.length === 0,
    ranInstallScripts: false,
    dependencies: Object.fromEntries(fetched),
    substitutes: {},
    isSelfContained: !task.config.build,
    warnings: [...warnings],
  };
}
