import type { Language } from '../language.js';
import { discover } from './discovery.js';
import { pythonHarness } from './harness.js';
import { syntax } from './syntax.js';
import { PYTHON } from './toolchain.js';

const INSTALLER_SETTINGS =
  '(PIP|UV)_((EXTRA_)?INDEX(_URL)?|DEFAULT_INDEX|NO_INDEX|FIND_LINKS|OFFLINE|CERT|TRUSTED_HOST|CACHE_DIR|CONFIG_FILE)';

export const language: Language = {
  ...syntax,
  toolchain: [PYTHON],
  harness: pythonHarness,
  discover,
  frameworks: ['pytest-benchmark', 'pytest-codspeed'],
  hostVariables: new RegExp(`^(VIRTUAL_ENV|PYENV_\\w+|${INSTALLER_SETTINGS})$`),
  // A script that walks a set would otherwise write another program each time, with times of its own.
  buildVariables: { PYTHONHASHSEED: '0' },
  registry: { id: 'pypi', variable: 'PERFBOT_PYPI_INDEX' },
  outputSigns: { outOfMemory: [/^MemoryError\b/m], noise: [/^\[notice\] /, /^WARNING: Running pip as/] },
  networkVariables: async ({ mirror, caBundle }) => ({
    // The proxy takes a mirror's requests in plain HTTP.
    ...(mirror && { PIP_INDEX_URL: mirror, UV_DEFAULT_INDEX: mirror }),
    ...(mirror?.startsWith('http:') && { PIP_TRUSTED_HOST: new URL(mirror).host }),
    ...(caBundle && { PIP_CERT: caBundle, REQUESTS_CA_BUNDLE: caBundle }),
  }),
  installedPackages: {
    script: "find . -name '*.dist-info' -prune || true",
    pattern: /\/([^/\n-]+)-([^/\s]+)\.dist-info$/gm,
  },
};
