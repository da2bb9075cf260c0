import type { Language } from '../language.js';
import { suggest } from './discovery.js';
import { syntax } from './syntax.js';
import { RUST } from './toolchain.js';

const LIST_CRATES = `find . -name Cargo.lock -type f -exec awk -F '"' '/^name = / { name = $2 } /^version = "/ { print name, $2 }' {} + || true`;

export const language: Language = {
  ...syntax,
  toolchain: [RUST],
  suggest,
  hostVariables: /^(CARGO_HOME|RUSTUP_\w+)$/,
  installedPackages: { script: LIST_CRATES, pattern: /^(\S+) (\S+)$/gm },
};
