// Tells a committed file that a build would make again, and that may be stale, from source.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { BUILD_SCRIPTS, PACK_SCRIPTS, PREPARE_SCRIPTS, reachedFrom } from '../build-scripts.js';
import { textOf } from '../package-manager.js';
import type { Package } from '../packages.js';

export const OUTPUT_FOLDERS = 'dist|distribution|build|built|out|output|compiled|generated|umd|pkg|target';
const IN_OUTPUT = new RegExp(
  `(^|/)_*(${OUTPUT_FOLDERS})_*([/.-])|[.-](min|bundle|gen|generated|umd)\\.\\w+$|\\.(wasm|node)$`,
);
const SAYS_SO = /@generated|auto-?generated|\bgenerated (by|from|with|file)|is generated|do not (edit|modify)/i;
const FOR_BENCHMARKS = /(^|[/.])_*(bench(es|marks?)?|perf|tests?|spec|fixtures?)_*[/.]/i;
const SOURCE_FOLDERS = ['src', 'source', 'sources'];
const BUILD_CONFIG =
  /^(makefile|(gulp|grunt|cake|jake)file\b|\.?babel|\.swcrc|tsconfig|(rollup|rolldown|webpack|tsup|tsdown|vite|esbuild|build)\b.*\.)/i;

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** The text of a package's build scripts, of the files that they name, and of its bundlers' configurations. */
function buildText({ dir, manifest: { scripts = {} } }: Package): string {
  const names = reachedFrom([...BUILD_SCRIPTS, ...PACK_SCRIPTS, ...PREPARE_SCRIPTS], [scripts]);
  const commands = [...names].map((name) => scripts[name] ?? '').join('\n');
  const named = (commands.match(/[\w./-]+/g) ?? []).flatMap((word) => [word, `${word}.js`, `${word}/index.js`]);
  const files = [...named, ...readdirSync(dir).filter((name) => BUILD_CONFIG.test(name))].map((name) =>
    join(dir, name),
  );
  const settings = (file: string): string =>
    basename(file).startsWith('tsconfig')
      ? (textOf(file)
          .match(/"out(Dir|File)".*/g)
          ?.join('\n') ?? '')
      : textOf(file);
  return [commands, ...files.filter(isFile).map(settings)].join('\n');
}

/** `owners` are the packages that hold the file, the innermost first. */
export function isGenerated(file: string, owners: Package[]): boolean {
  const dir = owners[0]?.dir ?? '.';
  const path = relative(dir, file);
  const text = textOf(file);
  if (basename(path) === 'package.json') return false;
  if (IN_OUTPUT.test(path) || SAYS_SO.test(text.slice(0, 500)) || /^\/\/# sourceMappingURL=/m.test(text)) return true;
  if (/\.([cm]?ts|[jt]sx)$/.test(path)) return false;
  const stem = file.replace(/\.[^./]*$/, '');
  if (
    ['ts', 'mts', 'cts', 'tsx', 'coffee', 'pegjs', 'peggy', 'jison', 'res'].some((one) => existsSync(`${stem}.${one}`))
  )
    return true;
  const [top = ''] = path.split('/');
  if (SOURCE_FOLDERS.includes(top) || FOR_BENCHMARKS.test(file)) return false;
  if (SOURCE_FOLDERS.some((name) => existsSync(join(dir, name)))) return true;
  // Only a build that never names the file or its folder is taken not to make it.
  return owners.some((owner) => {
    const words = buildText(owner).split(/[^\w.-]+/);
    return words.includes(top) || words.includes(basename(path));
  });
}
