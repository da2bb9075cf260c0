// The tests' job image, made from this machine's own distribution and toolchains, so that nothing is pulled.
import { copyFileSync, existsSync, mkdirSync, readFileSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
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
  const partial = `${tar}.partial.tar`;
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

export function packageManagers() {
  const prefix = join(CACHE, 'package-managers');
  if (!existsSync(join(prefix, 'bin/pnpm'))) {
    run(['npm', 'install', '--global', '--silent', '--prefix', prefix, 'npm@10', 'pnpm@10', 'yarn@1']);
  }
  return prefix;
}

/** Parts of the SDK that no build of a library or a benchmark reads. */
const UNUSED_BY_BUILDS = ['FSharp', 'DotnetTools', 'TestHostNetFramework', 'templates'];

/** In one import, since each further layer would copy its files twice. */
export function buildTestImage(socket) {
  const tar = join(CACHE, `image-${process.pid}.tar`);
  const add = (path, destination, ...options) =>
    run(['tar', '-rf', tar, '-C', dirname(path), `--transform=s,^[^/]*,${destination},S`, ...options, basename(path)]);
  copyFileSync(baseSystem(), tar);
  try {
    add(packageManagers(), 'usr/local');
    add(realpathSync(process.execPath), 'usr/local/bin/node');
    const dotnet = findProgram('dotnet');
    if (dotnet)
      add(dirname(realpathSync(dotnet)), 'opt/dotnet', ...UNUSED_BY_BUILDS.map((name) => `--exclude=${name}`));
    const path = 'ENV PATH=/usr/local/bin:/usr/bin:/bin:/opt/dotnet';
    capture(['docker', `--host=unix://${socket}`, 'import', '--change', path, tar, TEST_IMAGE]);
  } finally {
    rmSync(tar);
  }
  return TEST_IMAGE;
}
