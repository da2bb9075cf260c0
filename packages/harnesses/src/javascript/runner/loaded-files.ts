import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { Session } from 'node:inspector';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { dirname, join, relative, resolve } from './system/paths.js';

/** Every file of the checkout that has run so far, relative to its root. */
function loadedFiles(snippetFile: string): string[] {
  const bundled: string[] = JSON.parse(readFileSync(`${snippetFile}.map`, 'utf8')).sources;
  const files = [
    ...bundled.map((source) => resolve(dirname(snippetFile), decodeURIComponent(source))),
    ...Object.keys(createRequire(snippetFile).cache),
  ];
  // Only the debugger can list ES modules. It replays the scripts that it missed.
  const session = new Session();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params: { url } }) => {
    if (url.startsWith('file:')) files.push(fileURLToPath(url));
  });
  session.post('Debugger.enable');
  session.disconnect();
  return files
    .filter((file) => resolve(file) !== resolve(snippetFile) && existsSync(file))
    .map((file) => relative('.', file))
    .filter((file) => !file.startsWith('../'));
}

function packageOf(file: string): string | undefined {
  return /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1];
}

function isOwnPackage(name: string): boolean {
  const link = join('node_modules', name);
  return existsSync(link) && packageOf(relative('.', realpathSync(link))) === undefined;
}

/** Says when the code that ran is not the code that the commits change. */
export function warningsOnLoadedFiles(snippetFile: string): string[] {
  const packages = new Set(loadedFiles(snippetFile).map(packageOf));
  const published = [...packages].filter((name) => name !== undefined && isOwnPackage(name));
  const warnings = published.map(
    (name) => `A benchmark or a dependency loaded a published copy of ${name}, which these commits don't change.`,
  );
  if (!packages.has(undefined)) {
    warnings.push(
      "The snippet loaded nothing from the repository, so it can't see a change to its code. Import a file by its path, or the package by its name.",
    );
  }
  return warnings;
}
