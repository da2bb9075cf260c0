// The tests' job image, made from this machine's own distribution and toolchains, so that nothing is pulled.
import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { asRoot, capture, findProgram, ROOT, run } from './shell.mjs';

const TEST_IMAGE = 'perfbot-test';

const CACHE = join(ROOT, '.cache');
const APT_SOURCES = ['sources.list.d/debian.sources', 'sources.list.d/ubuntu.sources', 'sources.list'];

function baseSystem() {
  const tar = join(CACHE, 'base-system.tar');
  if (existsSync(tar)) return tar;
  if (!findProgram('mmdebstrap')) throw new Error('mmdebstrap is not installed');
  const release = /^VERSION_CODENAME=(.+)$/m.exec(readFileSync('/etc/os-release', 'utf8'))[1];
  const sources = APT_SOURCES.map((file) => join('/etc/apt', file)).find((file) => existsSync(file));
  const icu = /^libicu\d+/m.exec(capture(['apt-cache', 'search', '--names-only', '^libicu[0-9]+$']))[0];
  const include = `--include=libstdc++6,libatomic1,git,ca-certificates,${icu}`;
  const partial = join(CACHE, 'partial.tar');
  run(asRoot(['mmdebstrap', '--quiet', '--variant=essential', include, release, partial, sources]));
  renameSync(partial, tar);
  return tar;
}

function packageManagers() {
  const prefix = join(CACHE, 'package-managers');
  if (!existsSync(join(prefix, 'bin/pnpm'))) {
    run(['npm', 'install', '--global', '--silent', '--prefix', prefix, 'npm@10', 'pnpm@10', 'yarn@1']);
  }
  return prefix;
}

export function buildTestImage(socket) {
  const docker = (...args) => capture(['docker', `--host=unix://${socket}`, ...args]);
  mkdirSync(CACHE, { recursive: true });
  const container = docker('create', docker('import', baseSystem()), 'true');
  docker('cp', `${packageManagers()}/.`, `${container}:/usr/local`);
  docker('cp', realpathSync(process.execPath), `${container}:/usr/local/bin/node`);
  const dotnet = findProgram('dotnet');
  if (dotnet) docker('cp', dirname(realpathSync(dotnet)), `${container}:/opt/dotnet`);
  docker('commit', '--change', 'ENV PATH=/usr/local/bin:/usr/bin:/bin:/opt/dotnet', container, TEST_IMAGE);
  docker('rm', container);
  return TEST_IMAGE;
}
