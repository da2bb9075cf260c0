import { StepError } from '@perfbot/contracts';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { filesOf } from '@perfbot/sandbox';
import { z } from 'zod';
import type { BenchmarkList, ListedBenchmark } from '../../harness.js';
import type { Task } from '../../task.js';
import { type Manifest, readManifest } from '../building/manifest.js';
import { findSdk, type Sdk } from '../sdk.js';
import { type Application, assembleApplication } from './application.js';
import { compileSnippet, SNIPPET_ASSEMBLY, SNIPPET_FILE } from './compile-snippet.js';
import { csc, quoteErrors } from './csc.js';
import { extractListing, listingVariables } from './listing.js';
import { askRunner, Refusal } from './runner.js';

const strings = z.array(z.string());
const plannedSchema = z.object({
  name: z.string(),
  baseline: z.string().nullable(),
  hasOwnEngine: z.boolean(),
  arguments: strings,
  env: z.record(z.string(), z.string()),
  listing: z
    .object({ arguments: strings, type: z.string(), method: z.string(), depth: z.number(), filters: strings })
    .nullable(),
});
const planSchema = z.object({
  benchmarks: z.array(plannedSchema),
  unmatched: strings,
  hasWrappers: z.boolean(),
  /** The assemblies that the benchmarks refer to. */
  uses: strings,
  /** BenchmarkDotNet's description of the process. */
  environment: strings,
  warnings: strings,
});
type Planned = z.infer<typeof plannedSchema>;
type Plan = z.infer<typeof planSchema>;

/** On one core the runtime would wait ten times as long before each tier. Numbers are hexadecimal. */
const ENGINE_VARIABLES = { DOTNET_TC_DelaySingleProcMultiplier: '1', DOTNET_EnableDiagnostics_Debugger: '0' };
const SLICE_VARIABLES = {
  ...ENGINE_VARIABLES,
  // 10 ms in place of 100. The tiers, their order and their call counts stay as they are.
  DOTNET_TC_CallCountingDelayMs: 'A',
  // The compiler's thread then ends when it has no more to do, which the runner watches for.
  DOTNET_TC_BackgroundWorkerTimeoutMs: '0',
};

const USES_NOTHING = "The snippet uses none of the repository's libraries, so it can't see a change to their code.";

/** Compiles the snippet and BenchmarkDotNet's wrappers against one side, once for each framework. */
export async function compileBenchmarks(sandbox: StepSandbox, task: Task): Promise<BenchmarkList> {
  const { snippet } = task.request;
  const sdk = await findSdk(sandbox, task);
  const manifest = await readManifest(sandbox);
  const source = snippet && { code: snippet.code, path: await sandbox.write(SNIPPET_FILE, snippet.code) };
  const list: BenchmarkList = { benchmarks: [], unmatched: [], runtime: [], warnings: [...manifest.warnings] };

  for (const framework of manifest.frameworks) {
    const app = await assembleApplication(sandbox, task, manifest, framework);
    if (source) await compileSnippet(sandbox, sdk, app, source).catch((error) => rethrowWith(manifest, error));
    const plan = await planAndWrap(sandbox, task, sdk, manifest, app);
    for (const planned of plan.benchmarks) {
      const benchmark = await describe(sandbox, task, app, planned);
      list.benchmarks.push(benchmark);
      if (planned.listing && !benchmark.disassembly)
        list.warnings.push(
          `${planned.name} has no disassembly: it failed, or the JIT compiled no method that matches.`,
        );
    }
    list.unmatched = plan.unmatched;
    list.warnings.push(...plan.warnings);
    if (plan.benchmarks.length > 0) list.runtime.push(...runtimeLines(plan.environment));
    if (source && !task.config.runtime && !plan.uses.some((name) => manifest.assemblies.includes(name)))
      list.warnings.push(USES_NOTHING);
  }
  return list;
}

/** A project that the build left out may be why a name is missing. */
function rethrowWith({ warnings }: Manifest, error: unknown): never {
  if (!(error instanceof StepError)) throw error;
  throw new StepError([error.message, ...warnings.slice(0, 3)].join(' '), error.excerpt, error.reason, error.code);
}

async function planAndWrap(
  sandbox: StepSandbox,
  { request, config }: Task,
  sdk: Sdk,
  manifest: Manifest,
  app: Application,
): Promise<Plan> {
  const { work, scratch } = sandbox.folders;
  const assembly = request.snippet ? SNIPPET_ASSEMBLY : manifest.assemblies[0];
  const wrappers = `${scratch}/wrappers-${app.framework}.cs`;
  const planRequest = {
    assembly,
    arguments: request.harnessArguments,
    filters: request.filters,
    frameworks: manifest.frameworks,
    framework: app.framework,
    hasOwnRuntime: config.runtime !== undefined,
    // A project's benchmarks look for their files in its output folder, as they do under BenchmarkDotNet.
    directory: request.snippet ? work : app.folder,
    wrappers,
  };
  async function askForPlan(callsEntryPoint: boolean): Promise<Plan> {
    const text = JSON.stringify({ ...planRequest, callsEntryPoint });
    const file = await sandbox.write(`plan-${app.framework}-${callsEntryPoint}.json`, text);
    return askRunner(sandbox, { command: [...app.command, 'plan', file], env: request.env }, planSchema);
  }
  // A project's entry point may end the process, wait for an answer, or need a server that isn't there.
  const plan = await askForPlan(true).catch(async (error) => {
    if (request.snippet || !(error instanceof StepError) || error instanceof Refusal) throw error;
    const plain = await askForPlan(false);
    const why = `${error.message} ${error.excerpt.split('\n')[0]}`.trim();
    return { ...plain, warnings: [`Every class runs, without the entry point's config. ${why}`, ...plain.warnings] };
  });
  if (!plan.hasWrappers) return plan;

  const references = new Set([...app.references, `${app.folder}/${assembly}.dll`]);
  const errors = await csc(sandbox, sdk, [
    ...['-target:library', '-optimize', '-deterministic', `-out:"${app.folder}/Perfbot.Wrappers.dll"`, `"${wrappers}"`],
    ...[...references].map((path) => `-reference:"${path}"`),
  ]);
  if (errors.length === 0) return plan;
  throw new StepError(
    "The code that BenchmarkDotNet generates around the benchmarks doesn't compile. Their classes, and the types of their parameters, must be public.",
    quoteErrors(errors, SNIPPET_FILE, ''),
  );
}

async function describe(
  sandbox: StepSandbox,
  task: Task,
  app: Application,
  planned: Planned,
): Promise<ListedBenchmark> {
  const { name, baseline, hasOwnEngine, listing } = planned;
  const env: Program['env'] = { ...(hasOwnEngine ? ENGINE_VARIABLES : SLICE_VARIABLES), ...planned.env };
  const program = { command: [...app.command, ...planned.arguments], env };
  const needsSeveralCores = { ...env, ...task.request.env }.DOTNET_gcServer === '1';
  const benchmark = {
    name,
    program,
    baseline,
    ownEngine: hasOwnEngine ? 'BenchmarkDotNet' : null,
    needsSeveralCores,
    disassembly: null,
  };
  if (!listing) return benchmark;

  const file = `${sandbox.folders.scratch}/listing.txt`;
  const lister: Program = {
    command: [...app.command, ...listing.arguments],
    env: { ...SLICE_VARIABLES, ...planned.env, ...task.request.env, ...listingVariables(file) },
  };
  await sandbox.call(`Disassembling ${name}`, lister).catch((error) => {
    // A benchmark that fails here fails again when it is measured, and its row then says why.
    if (!(error instanceof StepError)) throw error;
  });
  const output = (await filesOf(sandbox).take(file)).replaceAll('\r\n', '\n');
  return { ...benchmark, disassembly: extractListing(output, listing) || null };
}

function runtimeLines(environment: string[]): string[] {
  const value = (prefix: string): string =>
    environment.find((line) => line.startsWith(prefix))?.slice(prefix.length) ?? '';
  const instructionSets = value('HardwareIntrinsics=').replaceAll(',', ' ').trim();
  return [`BenchmarkDotNet ${value('BenchmarkDotNet ')}`, value('Runtime='), instructionSets].filter(Boolean);
}
