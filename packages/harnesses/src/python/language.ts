import type { Language } from '../language.js';
import { suggest } from './discovery.js';
import { syntax } from './syntax.js';
import { PYTHON } from './toolchain.js';

export const language: Language = {
  ...syntax,
  toolchain: [PYTHON],
  suggest,
  hostVariables: /^(VIRTUAL_ENV|PYENV_\w+)$/,
  installedPackages: {
    script: "find . -name '*.dist-info' -prune || true",
    pattern: /\/([^/\n-]+)-([^/\s]+)\.dist-info$/gm,
  },
};
