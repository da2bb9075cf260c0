import type { Language } from '../language.js';
import { shell } from '../shared/shell.js';
import { criterionSuites } from './discovery.js';
import { RUST } from './toolchain.js';

const LIST_CRATES = `find . -name Cargo.lock -type f -exec awk -F '"' '/^name = / { name = $2 } /^version = "/ { print name, $2 }' {} + || true`;

export const rust: Language = {
  name: 'Rust',
  toolchain: [RUST],
  suggest: criterionSuites,
  hostVariables: /^(CARGO_HOME|RUSTUP_\w+)$/,

  async listPackages(sandbox) {
    const listed = await shell(sandbox, LIST_CRATES);
    return [...listed.matchAll(/^(\S+) (\S+)$/gm)].map(([, name = '', version = '']) => [name, version]);
  },
};
