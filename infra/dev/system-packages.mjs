import { existsSync } from 'node:fs';
import { LANGUAGES } from './languages.mjs';
import { asRoot, findProgram, run, succeeds } from './shell.mjs';

/** The programs and files that the tests use, and the packages of Debian and Ubuntu that hold them. */
const PACKAGES = {
  'redis-server': 'redis-server',
  dockerd: 'docker.io',
  'docker-registry': 'docker-registry',
  pass: 'pass',
  podman: 'podman',
  catatonit: 'catatonit',
  mmdebstrap: 'mmdebstrap',
  'qemu-aarch64-static': 'qemu-user-static',
  chromium: 'chromium',
  perf: 'linux-perf',
  'git-lfs': 'git-lfs',
  curl: 'curl',
  hyperfine: 'hyperfine',
  wrk: 'wrk',
  ...Object.assign({}, ...LANGUAGES.map(({ packages }) => packages)),
};

/** Installs what is missing where it can, and returns the programs that still are. */
export function installSystemPackages(packages = PACKAGES) {
  const missing = () =>
    Object.keys(packages).filter((name) => !(name.startsWith('/') ? existsSync : findProgram)(name));
  const wanted = missing().map((program) => packages[program]);
  const apt = asRoot(['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq']);
  if (wanted.length === 0 || !findProgram('apt-get') || !apt) return missing();

  console.log(`Installing system packages with apt, as root: ${wanted.join(', ')}`);
  try {
    run([...apt, 'update']);
  } catch (error) {
    // One unreachable source need not be the one that has these packages.
    console.log(error.message);
  }
  const offered = wanted.filter((name) => succeeds(['apt-cache', 'show', name]));
  if (offered.length > 0) {
    run(
      [...apt, 'install', '--yes', '--no-install-recommends', '--option=Dpkg::Options::=--force-unsafe-io', ...offered],
      {
        stdio: ['inherit', 'ignore', 'inherit'],
      },
    );
  }
  return missing();
}
