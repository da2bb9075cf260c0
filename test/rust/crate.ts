import { existsSync } from 'node:fs';
import { findProgram } from '../support/services.js';

const CRATES = '/usr/share/cargo/registry';

export const hasRust = Boolean(findProgram('cargo')) && existsSync('/usr/share/doc/librust-criterion-dev');

/** Jobs on repositories of this id, with the dependencies of `crate`, compile criterion once. */
export const SOURCE_ID = 'acme/crate';

export const crate = (more = '') => ({
  '.cargo/config.toml': `[source.crates-io]\nreplace-with = "debian"\n[source.debian]\ndirectory = "${CRATES}"\n`,
  'Cargo.toml': `[package]\nname = "my-crate"\nversion = "0.1.0"\nedition = "2021"
[dev-dependencies]\ncriterion = { version = "*", features = ["async"] }
[profile.bench]\nopt-level = 0\n${more}`,
});
