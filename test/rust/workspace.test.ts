import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { labelsOf, repository, scratch } from '../pipeline/scene.js';
import { hasRust } from './crate.js';
import { run } from './scene.js';

const manifest = (name, more = '') => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2018"\n${more}`;
const library = (milliseconds) => `pub fn wait() { pause::pause(${milliseconds}) }
  #[cfg(feature = "extra")] pub fn extra() {} #[cfg(feature = "chosen")] pub fn chosen() {}`;
const benches = (code) => `#![feature(test)]\nextern crate test;\nuse test::Bencher;\n${code}`;

const WORKSPACE = {
  '.cargo/config.toml': '[source.crates-io]\nreplace-with = "own"\n[source.own]\ndirectory = "vendor"\n',
  'rust-toolchain.toml': '[toolchain]\ncomponents = ["no-such-component"]\n',
  'Cargo.toml': '[workspace]\nmembers = ["crates/*"]\n[profile.bench]\nopt-level = 0\n',
  'Cargo.lock': `version = 3\n[[package]]\nname = "first"\nversion = "1.0.0"\ndependencies = ["pause"]
[[package]]\nname = "pause"\nversion = "1.0.0"\nsource = "registry+https://github.com/rust-lang/crates.io-index"\nchecksum = "00"\n`,
  'vendor/pause/Cargo.toml': manifest('pause'),
  'vendor/pause/.cargo-checksum.json': { package: 'Could not get crate checksum', files: {} },
  'vendor/pause/build.rs': 'fn main() { println!("cargo:rerun-if-changed=build.rs"); }',
  'vendor/pause/src/lib.rs': 'pub fn pause(ms: u64) { std::thread::sleep(std::time::Duration::from_millis(ms)) }',
  'crates/first one/Cargo.toml': manifest(
    'first',
    `[dependencies]\npause = "1"\nabsent = { version = "1", optional = true }\n[dev-dependencies]\nonly-for-tests = "1"
[features]\nextra = []\nchosen = []\nmore = ["absent/std"]\n[[bench]]\nname = "speed"\nrequired-features = ["extra"]\n`,
  ),
  'crates/first one/src/lib.rs': library(1),
  'crates/first one/data.txt': '',
  'crates/first one/benches/speed.rs': benches(`static CALLED: std::sync::OnceLock<()> = std::sync::OnceLock::new();
    #[bench] fn wait(b: &mut Bencher) {
      CALLED.set(()).unwrap(); first::extra(); first::chosen();
      std::fs::read("data.txt").unwrap(); std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/data.txt")).unwrap();
      b.iter(|| ()); b.iter(first::wait);
    }
    #[bench] #[ignore] fn ignored(_: &mut Bencher) {}
    #[test] fn plain() {}`),
  'crates/second/Cargo.toml': manifest('second'),
  'crates/second/src/lib.rs': benches('#[bench] fn inner(b: &mut Bencher) { b.iter(|| vec![0u8; 100]) }'),
  'twin/Cargo.toml': '[workspace]\nmembers = ["crates/*"]\n[profile.bench]\nopt-level = 0\n',
  'twin/crates/second/Cargo.toml': manifest('second'),
  'twin/crates/second/src/lib.rs': benches('#[bench] fn namesake(b: &mut Bencher) { b.iter(|| ()) }'),
  'crates/unrelated/Cargo.toml': manifest('unrelated'),
  'crates/unrelated/src/lib.rs': 'It does not compile.',
};
const config = 'cargo: { features: [first/chosen] }';
const inOwnHome = () => ({ hostEnv: { ...process.env, CARGO_HOME: join(scratch(), 'home') } });

describe.skipIf(!hasRust)('a workspace', () => {
  test('builds what its benchmarks need, and its vendored crates once for all commits', async () => {
    const settings = inOwnHome();
    const { dir, commits } = repository(
      WORKSPACE,
      { 'crates/first one/src/lib.rs': library(8) },
      { 'crates/first one/src/lib.rs': 'pub fn wait() { gone() }' },
    );
    const { rows, failures, warnings, log } = await run({ dir, commits: commits.slice(0, 2) }, { settings, config });
    expect(failures).toEqual([]);
    expect(Object.keys(rows)).toEqual([
      'crates/first one/benches/speed.rs > wait',
      'crates/second/src/lib.rs > inner',
      'twin/crates/second/src/lib.rs > namesake',
    ]);
    expect(rows['crates/first one/benches/speed.rs > wait'].ratio).toBeGreaterThan(2);
    expect(
      Object.values(rows)
        .flatMap((row) => row.warnings)
        .join(),
    ).not.toContain('linked again');
    expect(warnings).toEqual([expect.stringContaining('Cargo.lock was set aside')]);
    expect(log.match(/Compiling pause/g)).toHaveLength(1);

    const filters = ['crates/first one/* > *'];
    const later = await run({ dir, commits: commits.slice(1) }, { settings, config, filters });
    const [failure] = later.failures;
    expect([failure.step, labelsOf(failure), failure.excerpt]).toEqual([
      'build',
      ['PR'],
      expect.stringContaining('`gone`'),
    ]);
  });

  test('where one side needs the real crate `test`, both run in whole launches, of what the filter chooses', async () => {
    const code = `plain::more!();
      #[bench] fn quick(b: &mut Bencher) { b.iter(|| std::thread::sleep(std::time::Duration::from_millis(1))) }
      #[bench] fn quick_exit(_: &mut Bencher) { std::process::exit(1) }`;
    const more = (items) => ({ 'src/lib.rs': `#[macro_export] macro_rules! more { () => { ${items} } }` });
    const base = {
      'Cargo.toml': manifest('plain', '[profile.bench]\nopt-level = 0\n'),
      'benches/speed.rs': benches(code),
      ...more(''),
    };
    const head = more('fn real() -> test::TestFn { test::DynTestFn(Box::new(|| Ok(()))) }');
    const { rows, warnings } = await run(repository(base, head), { filters: ['benches/speed.rs > quick'] });
    expect(rows).toEqual({
      'benches/speed.rs > quick': expect.objectContaining({ ratio: expect.any(Number), failure: null }),
    });
    expect(warnings).toEqual([expect.stringMatching(/whole launches of the repository's libtest.*because/)]);
  });
});
