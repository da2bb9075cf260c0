// Turns a snippet into a file that Node can run, at the root of the checkout.
import { readFileSync, writeSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { BuildFailure, BuildResult } from 'esbuild';
import { loadEsbuild } from './esbuild.js';
import { snippetPlugin } from './snippet-plugin.js';

export type Compiled = { file: string } | { errors: string };

const OUTPUT = { esm: '.perfbot-snippet.mjs', cjs: '.perfbot-snippet.cjs' };
/** People mix the two module systems in one snippet. */
const COMMONJS_NAMES = `import * as __perfbot_module from 'node:module'; import * as __perfbot_url from 'node:url';
var require = __perfbot_module.createRequire(import.meta.url), __filename = __perfbot_url.fileURLToPath(import.meta.url), __dirname = process.cwd();`;

const { build, formatMessages } = await loadEsbuild();
const source = process.argv[2] ?? '';
const name = basename(source);

function bundle(format: 'esm' | 'cjs'): Promise<BuildResult<{ metafile: true }>> {
  return build({
    stdin: {
      contents: readFileSync(source, 'utf8'),
      sourcefile: name,
      resolveDir: process.cwd(),
      loader: name.endsWith('.ts') ? 'ts' : 'js',
    },
    outfile: OUTPUT[format],
    format,
    banner: format === 'esm' ? { js: COMMONJS_NAMES } : {},
    bundle: true,
    platform: 'node',
    target: `node${process.versions.node}`,
    // Resolve as Node does, and not as a bundler would.
    conditions: 'require_module' in process.features && process.features.require_module ? ['module-sync'] : [],
    mainFields: ['main'],
    treeShaking: false,
    ignoreAnnotations: true,
    sourcemap: 'external',
    sourcesContent: false,
    metafile: true,
    logLevel: 'silent',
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
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    // The notes advise on esbuild's options, which a commenter can't set.
    const plain = errors.map(({ text, location }) => ({ text, location }));
    return { errors: (await formatMessages(plain, { kind: 'error' })).join('').trim() };
  }
}

writeSync(4, JSON.stringify(await compile()));
