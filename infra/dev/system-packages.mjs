import { asRoot, findProgram, run, succeeds } from './shell.mjs';

/** The programs that the tests use, and the packages of Debian and Ubuntu that hold them. */
const PACKAGES = {
  'redis-server': 'redis-server',
  dockerd: 'docker.io',
  mmdebstrap: 'mmdebstrap',
  chromium: 'chromium',
  dotnet: 'dotnet-sdk-10.0',
};

/** Installs what is missing where it can, and returns the programs that still are. */
export function installSystemPackages() {
  const missing = () => Object.keys(PACKAGES).filter((program) => !findProgram(program));
  const wanted = missing().map((program) => PACKAGES[program]);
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
    run([...apt, 'install', '--yes', '--no-install-recommends', ...offered], {
      stdio: ['inherit', 'ignore', 'inherit'],
    });
  }
  return missing();
}
