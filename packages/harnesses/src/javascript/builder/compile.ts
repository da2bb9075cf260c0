// Turns a snippet into a file that Node can run, at the root of the checkout.

import { readFileSync } from 'node:fs';
import type { BuildFailure, BuildResult } from 'esbuild';
import { sendText } from '../runner/system/channel.js';
import { basename, resolve } from '../runner/system/paths.js';
import { describeFailure, FOR_NODE, loadEsbuild } from './esbuild.js';
import { snippetPlugin } from './snippet-plugin.js';

export type Compiled = { file: string } | { errors: string; isMissingApi: boolean; place?: string };

const OUTPUT = { esm: '.perfbot-snippet.mjs', cjs: '.perfbot-snippet.cjs' };
/** People mix the two module systems in one snippet. */
const COMMONJS_NAMES = `import * as __perfbot_module from 'node:module'; import * as __perfbot_url from 'node:url';
var require = __perfbot_module.createRequire(import.meta.url), __filename = __perfbot_url.fileURLToPath(import.meta.url), __dirname = process.cwd();`;

const esbuild = await loadEsbuild();
const source = process.argv[2] ?? '';
const name = basename(source);

function bundle(format: 'esm' | 'cjs'): Promise<BuildResult<{ metafile: true }>> {
  return esbuild.build({
    ...FOR_NODE,
    stdin: {
      contents: readFileSync(source, 'utf8'),
      sourcefile: name,
      resolveDir: process.cwd(),
      loader: name.endsWith('.ts') ? 'ts' : 'js',
    },
    outfile: OUTPUT[format],
    format,
    banner: format === 'esm' ? { js: COMMONJS_NAMES } : {},
    treeShaking: false,
    sourcemap: 'external',
    sourcesContent: false,
    metafile: true,
    plugins: [snippetPlugin(format)],
  });
}

/** A snippet with no module syntax runs as CommonJS, and so in sloppy mode, as a plain script would. */
async function compile(): Promise<Compiled> {
  const mayBeScript = !/^\s*(import|export)\b[^(]|import\.meta/m.test(readFileSync(source, 'utf8'));
  const asScript = mayBeScript ? await bundle('cjs').catch(() => null) : null;
  if (asScript && asScript.metafile.inputs[name]?.format !== 'esm') return { file: resolve(OUTPUT.cjs) };
  try {
    await bundle('esm');
    return { file: resolve(OUTPUT.esm) };
  } catch (error) {
    const errors = await describeFailure(esbuild, error);
    const isMissingApi = (error as BuildFailure).errors.every(
      ({ text, location }) => location?.file === name && /^(Could not resolve|No matching export)/.test(text),
    );
    const { file = name, line } = (error as BuildFailure).errors[0]?.location ?? {};
    return { errors, isMissingApi, place: file === name ? undefined : `${file}:${line}` };
  }
}

sendText(JSON.stringify(await compile()));
