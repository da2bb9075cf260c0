import { existsSync, mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { inject, vi } from 'vitest';
import { findProgram } from '../support/services.js';

const CRATES = '/usr/share/cargo/registry';

export const hasRust = Boolean(findProgram('cargo')) && existsSync('/usr/share/doc/librust-criterion-dev');

/** Jobs on one source, one at a time, compile the dependencies of `crate` only once. */
export async function inTurn(job) {
  const lock = join(inject('sharedCache'), 'rust-turn');
  await vi.waitFor(() => mkdirSync(lock), { timeout: 600_000, interval: 200 });
  return job('acme/crate').finally(() => rmdirSync(lock));
}

export const crate = (more = '') => ({
  '.cargo/config.toml': `[source.crates-io]\nreplace-with = "debian"\n[source.debian]\ndirectory = "${CRATES}"\n`,
  'Cargo.toml': `[package]\nname = "my-crate"\nversion = "0.1.0"\nedition = "2021"
[dev-dependencies]\ncriterion = { version = "*", features = ["async"] }
[profile.bench]\nopt-level = 0\n${more}`,
});
