import { posix } from 'node:path';
import type { StepSandbox } from '@perfbot/sandbox';
import { filesOf } from '@perfbot/sandbox';
import { z } from 'zod';
import { findRuntime } from '../../common/own-runtime.js';
import type { Task } from '../../task.js';
import { type Manifest, OUTPUT_FOLDER } from '../building/manifest.js';
import { frameworkOf, OLDEST_MAJOR } from '../frameworks.js';
import { askRunner, RUNNER, runnerFolder } from './runner.js';

/** One folder with the repository's assemblies, BenchmarkDotNet and the runner, and the runtime that it runs on. */
export interface Application {
  framework: string;
  folder: string;
  /** Starts the runner. */
  command: string[];
  /** Every assembly that a launch can load, the runtime's own included. */
  references: string[];
  /** Those of the repository's libraries. */
  namespaces(): Promise<string[]>;
}

const frameworkSchema = z.object({ name: z.string(), version: z.string() });
const runtimeConfigSchema = z.object({
  runtimeOptions: z.object({
    framework: frameworkSchema.optional(),
    frameworks: z.array(frameworkSchema).default([]),
    configProperties: z.record(z.string(), z.unknown()).default({}),
  }),
});
type RuntimeOptions = z.infer<typeof runtimeConfigSchema>['runtimeOptions'];

const referencesSchema = z.object({
  references: z.array(z.string()),
  local: z.array(z.object({ file: z.string(), version: z.string() })),
  namespaces: z.array(z.string()),
});

const SOURCES = ['bin', 'obj', '*.cs', '*proj', '*.sln', '*.slnx'];

/**
 * A project's benchmarks run as deep in its output folder as under BenchmarkDotNet, since they may climb from there to
 * their data. They also see the project's own files, as they would in-process under `dotnet run`.
 */
async function placeOutput(sandbox: StepSandbox, { outputs }: Manifest, framework: string): Promise<string> {
  const inWork = (path: string): string => posix.join(sandbox.folders.work, path);
  const [built, output] = [inWork(`${OUTPUT_FOLDER}/${framework}`), outputs[framework]];
  if (!output) return built;
  const folder = inWork(`${output.own}/Perfbot/bin/Release/${framework}`);
  await filesOf(sandbox).move(built, folder);
  for (const from of [output.own, output.project]) await filesOf(sandbox).linkMissing(inWork(from), folder, SOURCES);
  return folder;
}

export async function assembleApplication(
  sandbox: StepSandbox,
  { config, request }: Task,
  manifest: Manifest,
  framework: string,
): Promise<Application> {
  const folder = await placeOutput(sandbox, manifest, framework);
  // Where both have a package, the repository's version stays.
  await filesOf(sandbox).moveMissing(runnerFolder(sandbox, framework), folder);

  const owners = [RUNNER, 'Perfbot.Host', ...(request.snippet ? [] : manifest.assemblies)];
  const options = await mergeRuntimeOptions(
    sandbox,
    owners.map((name) => `${folder}/${name}.runtimeconfig.json`),
  );
  const runtimeOptions = config.runtime ? forAnyVersion(options) : options;
  await filesOf(sandbox).write(`${folder}/${RUNNER}.runtimeconfig.json`, JSON.stringify({ runtimeOptions }));

  const host = config.runtime ? await findRuntime(sandbox, config.runtime) : 'dotnet';
  // corerun reads no runtimeconfig.json.
  const properties =
    posix.basename(host, '.exe') === 'corerun'
      ? Object.entries(options.configProperties).flatMap(([name, value]) => ['-p', `${name}=${value}`])
      : [];
  const command = [host, ...properties, `${folder}/${RUNNER}.dll`];

  const findReferences = (libraries: string[]): Promise<z.infer<typeof referencesSchema>> =>
    askRunner(sandbox, { command: [...command, 'references', ...libraries], env: {} }, referencesSchema);
  const { references, local } = await findReferences([]);
  await filesOf(sandbox).write(`${folder}/${RUNNER}.deps.json`, dependencyFile(local));
  const namespaces = async (): Promise<string[]> => (await findReferences(manifest.assemblies)).namespaces;
  return { framework, folder, command, references, namespaces };
}

async function mergeRuntimeOptions(sandbox: StepSandbox, paths: string[]): Promise<RuntimeOptions> {
  const frameworks = new Map<string, z.infer<typeof frameworkSchema>>();
  const configProperties: RuntimeOptions['configProperties'] = {};
  for (const path of paths) {
    const text = await filesOf(sandbox).read(path);
    if (text === '') continue;
    const options = runtimeConfigSchema.parse(JSON.parse(text)).runtimeOptions;
    for (const one of options.framework ? [options.framework] : options.frameworks) {
      if (!frameworks.has(one.name)) frameworks.set(one.name, one);
    }
    Object.assign(configProperties, options.configProperties);
  }
  return { frameworks: [...frameworks.values()], configProperties };
}

/** A runtime that was just built may call itself anything, such as 11.0.0-dev. */
function forAnyVersion(options: RuntimeOptions): RuntimeOptions & { rollForward: string } {
  const frameworks = options.frameworks.map(({ name }) => ({ name, version: `${OLDEST_MAJOR}.0.0-0` }));
  return { ...options, frameworks, rollForward: 'LatestMajor' };
}

/** Without their versions, the host would prefer the runtime's copy of an assembly to a package's newer one. */
function dependencyFile(local: { file: string; version: string }[]): string {
  const [target, library] = [frameworkOf(OLDEST_MAJOR), `${RUNNER}/1.0.0`];
  const runtime = Object.fromEntries(local.map(({ file, version }) => [file, { assemblyVersion: version }]));
  return JSON.stringify({
    runtimeTarget: { name: target },
    targets: { [target]: { [library]: { runtime } } },
    libraries: { [library]: { type: 'project', serviceable: false, sha512: '' } },
  });
}
