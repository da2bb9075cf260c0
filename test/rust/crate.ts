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

const CRITERION = 'criterion = { version = ">=0.3.4, <0.6", default-features = false }';

/**
 * It has no criterion, and gets the one that perfbot adds for a snippet. With `benches` it names that one itself, and
 * so the dependencies stay the same. `support` only turns a feature on.
 */
export const crate = (...benches) => ({
  '.cargo/config.toml': `[source.crates-io]\nreplace-with = "debian"\n[source.debian]\ndirectory = "${CRATES}"\n`,
  'Cargo.toml': `[package]\nname = "my-crate"\nversion = "0.1.0"\nedition = "2021"
[dev-dependencies]\nsupport = { path = "support", features = ["criterion"] }\n${benches.length > 0 ? CRITERION : ''}
[profile.bench]\nopt-level = 0
${benches.map((name) => `[[bench]]\nname = "${name}"\nharness = false\n`).join('')}`,
  'support/Cargo.toml': `[package]\nname = "support"\nversion = "0.1.0"\nedition = "2021"
[dependencies]\ncriterion = { version = "*", optional = true, default-features = false, features = ["async"] }`,
  'support/src/lib.rs': '',
});
