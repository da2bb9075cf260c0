// Tells a committed file that a build would make again, and that may be stale, from source.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, relative } from '../../runner/system/paths.js';
import { BUILD_SCRIPTS, PACK_SCRIPTS, PREPARE_SCRIPTS, reachedFrom } from '../build-scripts.js';
import { textOf } from '../package-manager.js';
import type { Package } from '../packages.js';

export const OUTPUT_FOLDERS = 'dist|distribution|build|built|out|output|compiled|generated|umd|pkg|target';
const IN_OUTPUT = new RegExp(
  `(^|/)_*(${OUTPUT_FOLDERS})_*([/.-])|[.-](min|bundle|gen|generated|umd)\\.\\w+$|\\.(wasm|node)$`,
);
const SAYS_SO =
  /@generated|auto-?generated|^\W*(code )?generated (by|from|with|file)|file (is|was|has been) (\w+ )?generated|do not (edit|modify)/im;
const FOR_BENCHMARKS = /(^|[/.])_*(bench(es|marks?)?|perf|tests?|spec|fixtures?)_*[/.]/i;
const GENERATES = /^((code)?gen|generate)([.-]|$)|^(peggy|pegjs|jison|nearleyc|protoc|pbjs)$/i;
const COMPILED_FROM = ['ts', 'mts', 'cts', 'tsx', 'coffee', 'pegjs', 'peggy', 'jison', 'res'];
const SOURCE_FOLDERS = ['src', 'source', 'sources'];
const BUILD_CONFIG =
  /^(makefile|(gulp|grunt|cake|jake)file\b|\.?babel|\.swcrc|tsconfig|(rollup|rolldown|webpack|tsup|tsdown|vite|esbuild|build)\b.*\.)/i;

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** The text of a package's build scripts, of the files that they name, and of its bundlers' configurations, less their inputs. */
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
  const text = [commands, ...files.filter(isFile).map(settings)].join('\n');
  return text.replace(/\b(input|entry|entryPoints)['"]?\s*:\s*(\[[^\]]*\]|(['"]).*?\3)/g, '');
}

/** `owners` are the packages that hold the file, the innermost first. */
export function isGenerated(file: string, owners: Package[]): boolean {
  const dir = owners[0]?.dir ?? '.';
  const path = relative(dir, file);
  const [top = ''] = path.split('/');
  const text = textOf(file);
  const buildNames = (isNamed: (word: string) => boolean): boolean =>
    owners.some((owner) =>
      buildText(owner)
        .split(/[^\w.-]+/)
        .some(isNamed),
    );
  if (basename(path) === 'package.json') return false;
  const looksSo = IN_OUTPUT.test(path) || SAYS_SO.test(text.slice(0, 500)) || /^\/\/# sourceMappingURL=/m.test(text);
  const stem = file.replace(/\.[^./]*$/, '');
  if (/\.[cm]?js$/.test(path) && COMPILED_FROM.some((one) => existsSync(`${stem}.${one}`))) return true;
  // Among source, such a file is mostly made by hand and committed.
  if (SOURCE_FOLDERS.includes(top) || /\.([cm]?ts|[jt]sx)$/.test(path))
    return looksSo && buildNames((word) => word === basename(path) || GENERATES.test(word));
  if (looksSo) return true;
  if (FOR_BENCHMARKS.test(file)) return false;
  if (!path.endsWith('.json') && SOURCE_FOLDERS.some((name) => existsSync(join(dir, name)))) return true;
  return buildNames((word) => word === top || word === basename(path));
}
