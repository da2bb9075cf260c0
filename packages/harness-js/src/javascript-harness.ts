import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Harness, type Program, runConfiguredBuild, StepError, type Workbench } from '@perfbot/harness';
import type { Compiled } from './builder/compile.js';

const own = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
const library = (name: string): string => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));

function script({ folders }: Workbench, path: string, ...args: string[]): Program {
  return { command: ['node', `${folders.tools}/${path}`, ...args], env: {} };
}

export const javascriptHarness: Harness = {
  tools: {
    'package.json': own('package.json'),
    builder: own('dist/builder'),
    runner: own('dist/runner'),
    // The WebAssembly build runs in any image, whatever its architecture and C library.
    'node_modules/esbuild-wasm': library('esbuild-wasm'),
    'node_modules/picomatch': library('picomatch'),
    'node_modules/yaml': library('yaml'),
  },

  warmUp: { firstNs: 300e6, mostNs: 2e9 },

  recipe: ({ config }) => config.build,

  async build(workbench, { config }) {
    if (config.build) await runConfiguredBuild(workbench, config.build);
    else await workbench.run(script(workbench, 'builder/build.js'));
    await workbench.run(script(workbench, 'builder/link.js'));
  },

  async compile(workbench, { request: { snippet } }) {
    if (!snippet) throw new StepError('There is no snippet to run.');
    const source = await workbench.write(snippet.language === 'typescript' ? 'snippet.ts' : 'snippet.js', snippet.code);
    const compiled: Compiled = JSON.parse(await workbench.run(script(workbench, 'builder/compile.js', source)));
    if ('errors' in compiled) throw new StepError("The snippet doesn't compile.", String(compiled.errors));
    return script(workbench, 'runner/main.js', String(compiled.file));
  },
};
