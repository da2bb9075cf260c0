// The dev dependencies that compiling the benchmarks, or building for them, is likely to need.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from '../../runner/system/paths.js';
import { reachedFrom } from '../build-scripts.js';
import { textOf } from '../package-manager.js';
import { foldersUnder } from '../packages.js';
import { type Project, packagesOf } from '../project.js';

const COMPILERS = /\bvite(st|js)?\b|^tslib$/;
/** These are called or loaded by other names than their own. */
const BUILDERS = /^@types\/|typescript|babel|swc|webpack|postcss|npm-run-all|node-gyp|-cli$/;
const FOR_COMPILING = /^(vite|tsconfig).*\.(json|[cm]?[jt]s)$/;
const FOR_BUILDING = /^(?!.*(lint|test|spec))(.*\.([cm]?[jt]s|sh)|makefile|\.babelrc)$/i;
const SCRIPT_FOLDERS = ['scripts', 'script', 'build', 'bin', 'tools', 'support', 'config', '.config'];

const textsIn = (dir: string, pattern: RegExp): string[] =>
  readdirSync(dir, { withFileTypes: true }).flatMap((entry) =>
    entry.isFile() && pattern.test(entry.name) ? textOf(join(dir, entry.name)) : [],
  );

/** `scripts` are the names of those that will run. */
export function toolPackages(project: Project, scripts: string[]): string[] {
  const packages = packagesOf(project);
  const isBuilt = scripts.length > 0;
  const all = packages.map(({ manifest }) => manifest.scripts ?? {});
  const commands = [...reachedFrom(scripts, all)].flatMap((name) => all.flatMap((own) => own[name] ?? []));
  const files = packages.flatMap(({ dir }) => {
    const named = [...SCRIPT_FOLDERS, 'src']
      .map((name) => join(dir, name))
      .filter((path) => existsSync(path) && statSync(path).isDirectory());
    const folders = isBuilt ? [dir, ...named.flatMap((path) => [path, ...foldersUnder(path)])] : [];
    return [...textsIn(dir, FOR_COMPILING), ...folders.flatMap((folder) => textsIn(folder, FOR_BUILDING))];
  });
  const programs = new Set(commands.join(' ').match(/[\w.-]+/g));
  const quoted = new Set([...files.join('\n').matchAll(/['"`]((?:@[\w.-]+\/)?[\w.-]+)/g)].map(([, name]) => name));
  const isNeeded = (name: string): boolean =>
    COMPILERS.test(name) ||
    quoted.has(name) ||
    programs.has(name.replace(/^@.*\//, '')) ||
    (isBuilt && BUILDERS.test(name) && !name.includes('lint'));
  return packages.flatMap(({ manifest }) => Object.keys(manifest.devDependencies ?? {})).filter(isNeeded);
}
