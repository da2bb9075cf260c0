// Tells a name that the repository maps to a file of its own from that of a package which is not installed.
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from '../../runner/system/paths.js';
import { manifestAt } from '../installed.js';
import { textOf } from '../package-manager.js';
import { foldersAbove } from '../packages.js';
import { type Import, PACKAGE_NAME } from './follow-imports.js';
import { OUTPUT_FOLDERS } from './is-generated.js';

/** They come with other packages, or with perfbot. */
const HARNESS = /^(benchmark|tinybench|mitata|vitest|@vitest\/.*)$/;
const OF_OTHER_RUNTIME = /^(node|bun|jsr|npm|https?|cloudflare):/;
/** Aliases that are not all spelt out where they are set. */
const COMPUTED_ALIASES = /\balias\b(?!['"]?\s*:\s*[{[])|\balias\b['"]?\s*:\s*(\{[^}]*|\[[^\]]*)(\.\.\.|\]\s*:)/;

/** A key of `imports` or of `paths`, with at most one star. */
function matches(key: string, specifier: string): boolean {
  const [start = '', end] = key.split('*');
  return end === undefined ? key === specifier : specifier.startsWith(start) && specifier.endsWith(end);
}

const isInImports = ({ importer, specifier }: Import): boolean =>
  foldersAbove(importer)
    .flatMap((dir) => Object.entries(manifestAt(dir)?.imports ?? {}))
    .some(([key, target]) => matches(key, specifier) && JSON.stringify(target).includes('"./'));

function isInTsconfig({ importer, specifier, target }: Import): boolean {
  const configs = foldersAbove(importer).flatMap((dir) =>
    readdirSync(dir, { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^[jt]sconfig.*\.json$/.test(entry.name))
      .map(({ name }) => join(dir, name)),
  );
  return configs.some((file) => {
    const text = textOf(file);
    const keys = /"paths"\s*:\s*\{([^}]*)/.exec(text)?.[1]?.match(/(?<=")[^"\n]+(?="\s*:)/g) ?? [];
    if (keys.some((key) => key !== '*' && matches(key, specifier))) return true;
    const base = /"baseUrl"\s*:\s*"([^"]*)"/.exec(text)?.[1];
    if (base === undefined) return false;
    return existsSync(join(dirname(file), base, target)) || OUTPUT_FOLDERS.split('|').includes(target);
  });
}

const isInVite = (name: string, config: string): boolean =>
  /\b(alias|resolveId)\b/.test(config) &&
  (COMPUTED_ALIASES.test(config) || config.split(/[^\w@.-]+/).includes(name.split('/')[0] ?? ''));

/** For an import that leads to no file, of a name that no manifest declares. `vite` is the text of Vite's configurations. */
export function mayBeAlias(one: Import, vite: string): boolean {
  const { specifier, target: name } = one;
  if (specifier.startsWith('#')) return isInImports(one) || isInTsconfig(one) || isInVite(name.slice(1), vite);
  if (HARNESS.test(name) || OF_OTHER_RUNTIME.test(specifier)) return false;
  return !PACKAGE_NAME.test(name) || isInTsconfig(one) || isInVite(name, vite);
}
