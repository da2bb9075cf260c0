import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from './shell.mjs';

/** Installs the packages unless they are newer than the lock file, and builds what has changed. */
export function installAndBuild() {
  const installed = join(ROOT, 'node_modules/.package-lock.json');
  if (!existsSync(installed) || statSync(installed).mtimeMs < statSync(join(ROOT, 'package-lock.json')).mtimeMs) {
    console.log('Installing packages');
    // No package needs its install script, and one of them would look for a compiler.
    run(['npm', 'ci', '--include=dev', '--ignore-scripts', '--loglevel=error']);
  }
  console.log('Building');
  try {
    run(['npm', 'run', '--silent', 'build'], { stdio: 'pipe' });
  } catch {
    // Again, to show why.
    run(['npm', 'run', '--silent', 'build']);
  }
}
