import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { checkRuntimeKind, findRuntime, type Harness, StepError, type Task, type Workbench } from '@perfbot/harness';
import { compileBenchmarkFiles, type OnNode } from './benchmark-files.js';
import { buildPackages } from './build-packages.js';
import type { Compiled } from './builder/compile.js';
import { script } from './script.js';
import { NODE_TOOLCHAIN } from './toolchain.js';

const ESBUILD_BINARY = `@esbuild/${process.platform}-${process.arch}`;

const own = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
const library = (name: string): string => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));

async function nodeOf(workbench: Workbench, { config: { runtime } }: Task): Promise<OnNode> {
  const node = runtime ? await findRuntime(workbench, runtime) : 'node';
  return (path, ...args) => ({ command: script(workbench, path, ...args).command.with(0, node), env: {} });
}

/** Code that loads nothing from a runtime's repository still runs on it. */
const runnerFlags = ({ config }: Task): string[] => (config.runtime ? ['--own-runtime'] : []);

function writeSnippet(workbench: Workbench, { request: { snippet } }: Task): Promise<string> {
  if (!snippet) throw new StepError('There is no snippet to run.');
  return workbench.write(snippet.language === 'typescript' ? 'snippet.ts' : 'snippet.js', snippet.code);
}

async function checkSyntax(workbench: Workbench, task: Task): Promise<void> {
  checkRuntimeKind(task.config, 'JavaScript', ['node']);
  const errors = await workbench.run(script(workbench, 'builder/check.js', await writeSnippet(workbench, task)));
  if (errors !== '') throw new StepError("The snippet doesn't compile.", errors);
}

export const javascriptHarness: Harness = {
  tools: {
    'package.json': own('package.json'),
    builder: own('dist/builder'),
    runner: own('dist/runner'),
    'node_modules/esbuild': library('esbuild'),
    [`node_modules/${ESBUILD_BINARY}`]: library(ESBUILD_BINARY),
    'node_modules/esbuild-wasm': library('esbuild-wasm'),
    'node_modules/picomatch': library('picomatch'),
    'node_modules/yaml': library('yaml'),
  },

  warmUp: { firstNs: 150e6, mostNs: 2e9 },

  stacks: 'v8',

  toolchain: NODE_TOOLCHAIN,

  // Only a runtime's build takes long enough to be worth it.
  checkFor: (task) => (task.config.runtime ? (workbench) => checkSyntax(workbench, task) : null),

  recipe: ({ config }) => [config.build, config.runtime],

  async build(workbench, { config }) {
    const result = await buildPackages(workbench, config.build);
    if (config.runtime) await findRuntime(workbench, config.runtime);
    else await workbench.run(script(workbench, 'builder/link.js'));
    return result;
  },

  async compile(workbench, task) {
    const onNode = await nodeOf(workbench, task);
    const source = await writeSnippet(workbench, task);
    const compiled: Compiled = JSON.parse(await workbench.run(onNode('builder/compile.js', source)));
    if ('errors' in compiled) {
      const code = compiled.isMissingApi ? 'missing-api' : undefined;
      throw new StepError("The snippet doesn't compile.", String(compiled.errors), 'error', code);
    }
    return onNode('runner/main.js', String(compiled.file), ...runnerFlags(task));
  },

  compileFiles: async (workbench, task, paths) =>
    compileBenchmarkFiles(workbench, paths, await nodeOf(workbench, task), runnerFlags(task)),
};
