import { join } from 'node:path';
import { capture, ROOT } from '../shell.mjs';

const RUST = 'packages/harnesses/src/rust';

export const packages = {
  cargo: 'cargo',
  rustfmt: 'rustfmt',
  'cargo-clippy': 'rust-clippy',
  shellcheck: 'shellcheck',
  '/usr/share/doc/librust-criterion-dev': 'librust-criterion-dev',
};

export function lint() {
  capture(['clippy-driver', '--version']);
  const list = (pattern) => capture(['git', 'ls-files', pattern]).split('\n');
  // The modules for criterion compile only within it, as the tests have them do.
  const crate = [`${RUST}/runner/libtest.rs`, '--edition=2018', '--crate-type=rlib', '--emit=metadata'];
  return [
    ['rustfmt', '--check', '--edition=2018', ...list(`${RUST}/*.rs`)],
    [
      'env',
      'RUSTC_BOOTSTRAP=1',
      `CLIPPY_CONF_DIR=${RUST}/runner`,
      'clippy-driver',
      ...crate,
      `--out-dir=${join(ROOT, '.cache/rust-lint')}`,
      '-Dwarnings',
    ],
    ['shellcheck', ...list(`${RUST}/*.sh`)],
  ];
}
