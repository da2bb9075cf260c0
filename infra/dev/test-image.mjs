// The tests' job image, made from this machine's own distribution and toolchains, so that nothing is pulled.
import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { asRoot, capture, findProgram, ROOT, run } from './shell.mjs';

const TEST_IMAGE = 'perfbot-test';

export const CACHE = join(ROOT, '.cache');
const APT_SOURCES = ['sources.list.d/debian.sources', 'sources.list.d/ubuntu.sources', 'sources.list'];

/** This machine's own release as a tar file, which is kept. */
function bootstrap(name, optionsOf) {
  const tar = join(CACHE, `${name}.tar`);
  if (existsSync(tar)) return tar;
  if (!findProgram('mmdebstrap')) throw new Error('mmdebstrap is not installed');
  const release = /^VERSION_CODENAME=(.+)$/m.exec(readFileSync('/etc/os-release', 'utf8'))[1];
  const sources = APT_SOURCES.map((file) => join('/etc/apt', file)).find((file) => existsSync(file));
  const partial = join(CACHE, 'partial.tar');
  mkdirSync(CACHE, { recursive: true });
  run(asRoot(['mmdebstrap', '--quiet', ...optionsOf(), release, partial, sources]));
  renameSync(partial, tar);
  return tar;
}

export const baseSystem = () =>
  bootstrap('base-system', () => {
    const icu = /^libicu\d+/m.exec(capture(['apt-cache', 'search', '--names-only', '^libicu[0-9]+$']))[0];
    return ['--variant=essential', `--include=libstdc++6,libatomic1,git,ca-certificates,${icu}`];
  });

export const arm64System = () =>
  bootstrap('arm64-system', () => [
    ...['--variant=extract', '--architectures=arm64', '--skip=check/qemu'],
    '--include=nodejs,dash,coreutils,base-files',
  ]);

function packageManagers() {
  const prefix = join(CACHE, 'package-managers');
  if (!existsSync(join(prefix, 'bin/pnpm'))) {
    run(['npm', 'install', '--global', '--silent', '--prefix', prefix, 'npm@10', 'pnpm@10', 'yarn@1']);
  }
  return prefix;
}

export function buildTestImage(socket) {
  const docker = (...args) => capture(['docker', `--host=unix://${socket}`, ...args]);
  const container = docker('create', docker('import', baseSystem()), 'true');
  docker('cp', `${packageManagers()}/.`, `${container}:/usr/local`);
  docker('cp', realpathSync(process.execPath), `${container}:/usr/local/bin/node`);
  const dotnet = findProgram('dotnet');
  if (dotnet) docker('cp', dirname(realpathSync(dotnet)), `${container}:/opt/dotnet`);
  docker('commit', '--change', 'ENV PATH=/usr/local/bin:/usr/bin:/bin:/opt/dotnet', container, TEST_IMAGE);
  docker('rm', container);
  return TEST_IMAGE;
}
