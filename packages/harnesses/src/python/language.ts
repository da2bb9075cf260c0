import type { Language } from '../language.js';
import { shell } from '../shared/shell.js';
import { pytestSuites } from './discovery.js';
import { PYTHON } from './toolchain.js';

export const python: Language = {
  name: 'Python',
  toolchain: [PYTHON],
  suggest: pytestSuites,
  hostVariables: /^(VIRTUAL_ENV|PYENV_\w+)$/,

  async listPackages(sandbox) {
    const listed = await shell(sandbox, "find . -name '*.dist-info' -prune || true");
    return [...listed.matchAll(/\/([^/\n-]+)-([^/\s]+)\.dist-info$/gm)].map(([, name = '', version = '']) => [
      name,
      version,
    ]);
  },
};
