import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import type { BuildResult, BuildSandbox, Runner, SlicingHarness } from '../harness.js';
import { checkRuntimeKind, findRuntime } from '../shared/own-runtime.js';
import { shell } from '../shared/shell.js';
import type { Task } from '../task.js';
import { compileBenchmarkFiles, type OnNode } from './compiling/compile-files.js';
import { buildPackages } from './building/build-repository.js';
import type { Compiled } from './builder/compile.js';
import { v8Sampler } from './profiling/v8-profile.js';
import { script } from './script.js';
import { NODE_TOOLCHAIN } from './toolchain.js';

const LIBRARIES = ['esbuild', `@esbuild/${process.platform}-${process.arch}`, 'esbuild-wasm', 'picomatch', 'yaml'];
const RUNTIMES = ['node'];

/** This leads to the built package from its source too. */
const own = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const library = (name: string): string => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));

async function nodeOf(sandbox: StepSandbox, { config: { runtime } }: Task): Promise<OnNode> {
  const node = runtime ? await findRuntime(sandbox, runtime) : 'node';
  return (path, ...args) => ({ command: script(sandbox, path, ...args).command.with(0, node), env: {} });
}

/** Code that loads nothing from a runtime's repository still runs on it. */
const runnerFlags = ({ config }: Task): string[] => (config.runtime ? ['--own-runtime'] : []);

function writeSnippet(sandbox: StepSandbox, { request: { snippet } }: Task): Promise<string> {
  if (!snippet) throw new StepError('There is no snippet to run.');
  return sandbox.write(snippet.language === 'typescript' ? 'snippet.ts' : 'snippet.js', snippet.code);
}

async function checkSyntax(sandbox: StepSandbox, task: Task): Promise<void> {
  checkRuntimeKind(task.config, 'JavaScript', RUNTIMES);
  const errors = await sandbox.run(script(sandbox, 'builder/check.js', await writeSnippet(sandbox, task)));
  if (errors !== '') throw new StepError("The snippet doesn't compile.", errors);
}

const runner: Runner = {
  warmUp: { firstNs: 150e6, mostNs: 2e9 },

  example: "bench('parse', () => parse(text));",

  // Only a runtime's build takes long enough to be worth it.
  checkFor: (task) => (task.config.runtime ? (sandbox) => checkSyntax(sandbox, task) : null),

  async compile(sandbox, task) {
    const onNode = await nodeOf(sandbox, task);
    const source = await writeSnippet(sandbox, task);
    const compiled: Compiled = JSON.parse(await sandbox.run(onNode('builder/compile.js', source)));
    if ('errors' in compiled) {
      const code = compiled.isMissingApi ? 'missing-api' : undefined;
      throw new StepError("The snippet doesn't compile.", String(compiled.errors), 'error', code);
    }
    return onNode('runner/main.js', String(compiled.file), ...runnerFlags(task));
  },

  files: {
    pattern: /\.[cm]?[jt]sx?$/,
    skippedFolders: ['node_modules'],
    compile: async (sandbox, task, paths) =>
      compileBenchmarkFiles(sandbox, paths, await nodeOf(sandbox, task), runnerFlags(task)),
  },

  sourcesOf: (globs) => globs,

  samplerFor: () => v8Sampler,
};

export const javascriptHarness: SlicingHarness = {
  entry: { key: 'javascript', description: "Globs of files for perfbot's harness, vitest or mitata." },
  snippets: [{ id: 'javascript' }, { id: 'typescript' }],
  runtimes: RUNTIMES,
  image: { id: 'javascript', name: 'node:22-bookworm', variable: 'PERFBOT_NODE_IMAGE' },
  toolchain: NODE_TOOLCHAIN,
  runner,

  files: () => ({
    'package.json': own('package.json'),
    builder: own('dist/javascript/builder'),
    runner: own('dist/javascript/runner'),
    ...Object.fromEntries(LIBRARIES.map((name) => [`node_modules/${name}`, library(name)])),
  }),

  recipe: ({ config }) => [config.build, config.runtime],

  async build(sandbox, { config }) {
    const result = await buildPackages(sandbox, config.build);
    if (config.runtime) await findRuntime(sandbox, config.runtime);
    else await sandbox.run(script(sandbox, 'builder/link.js'));
    return result;
  },
};

/** The image need not have Node. With no build of its own, a package gets the usual one. */
export async function buildForCommands(sandbox: BuildSandbox, task: Task): Promise<BuildResult | null> {
  const version = await shell(
    sandbox,
    '[ ! -f package.json ] || ! command -v node >/dev/null || node --version 2>/dev/null || true',
  );
  if (version && !task.config.build) return javascriptHarness.build(sandbox, task);
  // An image's Node may be too old for perfbot's own programs, and good enough for the commands.
  return Number.parseInt(version.slice(1), 10) >= 18 ? buildPackages(sandbox, task.config.build) : null;
}
