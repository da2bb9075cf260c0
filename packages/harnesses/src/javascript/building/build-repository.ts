import { capture, type Program } from '@perfbot/sandbox';
import { z } from 'zod';
import { runConfiguredBuild } from '../../common/configured-build.js';
import { findRuntime } from '../../common/own-runtime.js';
import type { BuildResult, BuildSandbox, Install } from '../../harness.js';
import type { Task } from '../../task.js';
import { MANAGER_BIN, MANAGER_VARIABLES } from '../builder/manager-pin.js';
import type { BuildPlan, PlanRequest } from '../builder/plan-build.js';
import { script } from '../script.js';

const NOTHING: BuildResult = { isLocked: true, ranInstallScripts: false, dependencies: {}, substitutes: {} };
const SCRIPT = /\.[cm]?[jt]sx?$/;

const texts = z.record(z.string(), z.string());
const warnings = z.array(z.string());
const installedSchema = z.object({
  isLocked: z.boolean(),
  ranInstallScripts: z.boolean(),
  isForOneJob: z.boolean(),
  unbuilt: z.array(z.string()),
  dependencies: texts,
  substitutes: texts,
  warnings,
});
const builtSchema = z.object({ isSelfContained: z.boolean(), dependencies: texts, warnings });
export type Built = z.infer<typeof builtSchema>;

/** The globs of the files that are all that will run. Null where anything may. */
export const benchmarkGlobs = ({ paths, hasCommands }: Task): string[] | null =>
  paths.length > 0 && !hasCommands ? paths : null;

/** Null too where a glob matches nothing yet, since the build may make its files. */
async function benchmarkFiles({ files }: BuildSandbox, task: Task): Promise<string[] | null> {
  const globs = benchmarkGlobs(task)?.filter((glob) => !glob.startsWith('!'));
  if (!globs) return null;
  const list = async (some: string[]): Promise<string[]> =>
    (await files.list(some, ['.git', 'node_modules'])).map(({ path }) => path).filter((path) => SCRIPT.test(path));
  const found = await Promise.all(globs.map((glob) => list([glob])));
  if (found.some((paths) => paths.length === 0)) return null;
  // One entry's exclusion takes nothing from another's files.
  const kept = await list(task.paths);
  return [
    ...new Set(
      found.flatMap((paths) =>
        paths.some((path) => kept.includes(path)) ? paths.filter((path) => kept.includes(path)) : paths,
      ),
    ),
  ];
}

/** Node takes longer to read its extra certificates than to start. */
const offline = ({ command }: Program): Program => ({ command, env: { NODE_EXTRA_CA_CERTS: '' } });

function installOf({ files, texts, recipe }: NonNullable<BuildPlan['install']>): Install {
  return {
    files,
    texts,
    recipe,
    async run(sandbox) {
      const { command } = script(
        sandbox,
        'builder/install.js',
        await sandbox.write('recipe.json', JSON.stringify(recipe)),
      );
      // These are meant for the benchmarks. One would leave out dev dependencies, and the other may name a missing file.
      return installedSchema.parse(JSON.parse(await sandbox.run({ command, env: { NODE_ENV: '', NODE_OPTIONS: '' } })));
    },
  };
}

/** Installs and builds a repository's packages, in the usual way or by its own `build`. */
async function buildPackages(sandbox: BuildSandbox, task: Task, isLinked: boolean): Promise<BuildResult> {
  const commands = task.config.build;
  const request: PlanRequest = {
    benchmarks: await benchmarkFiles(sandbox, task),
    hasOwnBuild: Boolean(commands),
    isLinked,
  };
  const hasManifest = (await sandbox.files.list(['package.json', 'pnpm-workspace.yaml'])).length > 0;
  if (!hasManifest && !commands && !request.benchmarks) return NOTHING;

  const ask = async (name: string, input: unknown): Promise<Program> =>
    script(sandbox, `builder/${name}.js`, await sandbox.write(`${name}.json`, JSON.stringify(input)));
  const { install, build }: BuildPlan = JSON.parse(await sandbox.inspect(offline(await ask('plan', request))));
  if (install) await sandbox.install(installOf(install));
  if (commands) await runConfiguredBuild(sandbox, commands, { bin: MANAGER_BIN, env: MANAGER_VARIABLES });
  if (!build) return NOTHING;
  const program = await ask('build', build);
  const hasScripts = build.steps.length > 0;
  const built = builtSchema.parse(
    JSON.parse(await (hasScripts ? sandbox.runScript(program) : sandbox.run(offline(program)))),
  );
  return { ...NOTHING, ...built };
}

export async function buildRepository(sandbox: BuildSandbox, task: Task): Promise<BuildResult> {
  const { runtime } = task.config;
  const result = await buildPackages(sandbox, task, !runtime);
  if (runtime) await findRuntime(sandbox, runtime);
  return result;
}

/** The image need not have Node. With no build of its own, a package gets the usual one. */
export async function buildForCommands(sandbox: BuildSandbox, task: Task): Promise<BuildResult | null> {
  if ((await sandbox.files.list(['package.json'])).length === 0) return null;
  const { output: version } = await capture({ run: sandbox.inspect }, { command: ['node', '--version'], env: {} });
  if (version && !task.config.build) return buildRepository(sandbox, task);
  // An image's Node may be too old for perfbot's own programs, and good enough for the commands.
  return Number.parseInt(version.slice(1), 10) >= 18 ? buildPackages(sandbox, task, false) : null;
}
