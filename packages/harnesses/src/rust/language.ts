import type { Language } from '../language.js';
import { discover } from './discovery.js';
import { rustHarness } from './harness.js';
import { syntax } from './syntax.js';
import { RUST } from './toolchain.js';

const LIST_CRATES = `find . -name Cargo.lock -type f -exec awk -F '"' '/^name = / { name = $2 } /^version = "/ { print name, $2 }' {} + || true`;

export const language: Language = {
  ...syntax,
  toolchain: [RUST],
  harness: rustHarness,
  discover,
  frameworks: ['criterion', 'divan', 'libtest'],
  hostVariables: /^(CARGO_(HOME|BUILD_JOBS|(NET|HTTP)_\w+)|RUSTUP_\w+)$/,
  networkVariables: async ({ caBundle }) => ({ ...(caBundle && { CARGO_HTTP_CAINFO: caBundle }) }),
  outputSigns: {
    outOfMemory: [/^memory allocation of \d+ bytes failed/m],
    noise: [/^note: run with `RUST_BACKTRACE/, /^Gnuplot not found/, /^Benchmarking /],
  },
  installedPackages: { script: LIST_CRATES, pattern: /^(\S+) (\S+)$/gm },
};
