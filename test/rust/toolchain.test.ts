import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { RUST } from '../../packages/harnesses/src/rust/toolchain.js';
import { scratch, writeFiles } from '../pipeline/scene.js';
import { hasRust } from './crate.js';

test.skipIf(!hasRust)("what builds are cached under changes with the user's own flags", () => {
  const describe = (files) =>
    execFileSync('sh', ['-c', `home=$(${RUST.search.defaultHome}); ${RUST.search.describe}`], {
      env: { ...process.env, CARGO_HOME: writeFiles(scratch(), files) },
      encoding: 'utf8',
    });
  const withFlag = (flag) => describe({ 'config.toml': `build.rustflags = ["${flag}"]` });
  const all = [describe({}), withFlag('-Copt-level=1'), withFlag('-Copt-level=2'), withFlag('-Copt-level=2')];
  expect(all.map((one) => all.indexOf(one))).toEqual([0, 1, 2, 2]);
});
