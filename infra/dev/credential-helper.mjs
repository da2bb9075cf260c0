// Unpacked, and not installed: Docker takes any helper on the PATH for its default, and `docker login` would then fail.
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './shell.mjs';
import { CACHE } from './test-image.mjs';

/** The folder that holds `docker-credential-pass`. */
export function unpackCredentialHelper() {
  const cwd = join(CACHE, 'credential-helpers');
  const bin = join(cwd, 'usr/bin');
  if (existsSync(join(bin, 'docker-credential-pass'))) return bin;
  mkdirSync(cwd, { recursive: true });
  run(['apt-get', '-qq', 'download', 'golang-docker-credential-helpers'], { cwd });
  run(['dpkg-deb', '--extract', readdirSync(cwd).find((name) => name.endsWith('.deb')), '.'], { cwd });
  return bin;
}
