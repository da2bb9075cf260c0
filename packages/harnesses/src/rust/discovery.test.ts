import { pathMatcher } from '@perfbot/contracts/globs';
import { expect, test } from 'vitest';
import { discover } from './discovery.js';
import { sourcesOf } from './sources.js';

const manifest = (more = '') => `[package]\nname = "a"\nedition = "2021"\n${more}`;
const bench = (name, more = '') => `[[bench]]\nname = "${name}"\nharness = false\n${more}\n`;
const CRITERION = 'criterion::criterion_main!(all);';
const LIBTEST = '#![feature(test)]\n#[bench] fn a(b: &mut Bencher) {}';

async function find(files) {
  let reads = 0;
  const read = async (path) => {
    reads++;
    return files[path] ?? null;
  };
  const [found] = await discover({ paths: Object.keys(files), read });
  return { paths: found?.suite.benchmarks[0].rust ?? [], shared: found?.suite.files, reads };
}

test('finds the targets of each harness, wherever their manifest puts them', async () => {
  const { paths, shared } = await find({
    'Cargo.toml': '[workspace]',
    'a/Cargo.toml':
      `\ufeff${manifest(bench('one') + bench('two') + bench('far', "path = '../perf/[x].rs'"))}`.replaceAll(
        '\n',
        '\r\n',
      ),
    'a/benches/one.rs': CRITERION,
    'a/benches/two/main.rs': 'fn main() { divan::main() }',
    'a/benches/two/part.rs': '#[divan::bench] fn a() {}',
    'a/benches/old.rs': LIBTEST,
    'perf/[x].rs': 'use helpers::criterion::*;',
    'b/Cargo.toml': `bench = [{ name = "in", path = "src/bench.rs", harness = false }, { name = "own", path = "src/sort.rs" }]\n${manifest()}`,
    'b/src/bench.rs': CRITERION,
    'b/src/sort.rs': LIBTEST,
    'b/src/lib.rs': '#![cfg_attr(test, feature(test))]\n#[cfg(test)] mod benches;',
  });
  expect(paths).toEqual([
    'a/benches/old.rs',
    'a/benches/one.rs',
    'a/benches/two/main.rs',
    'b/src/bench.rs',
    'b/src/lib.rs',
    'b/src/sort.rs',
    'perf/[[]x?.rs',
  ]);
  expect(shared).toEqual(['b/src/bench.rs']);
});

test('leaves out helpers, other harnesses, fixtures, and what Cargo would not run', async () => {
  const { paths } = await find({
    'Cargo.toml': manifest(bench('counts') + bench('off', 'bench = false') + bench('gone')),
    'benches/counts.rs': '// As in criterion\niai::main!(a);',
    'benches/off.rs': CRITERION,
    'benches/helpers.rs': 'pub fn input(c: &mut criterion::Criterion) {}',
    'src/lib.rs': '#![cfg_attr(feature = "unstable", feature(test))]\n#[bench] fn a() {}',
    'manual/Cargo.toml': manifest('autobenches = false'),
    'manual/benches/a.rs': LIBTEST,
    'tests/case/Cargo.toml': manifest(),
    'tests/case/benches/a.rs': LIBTEST,
    'starter/Cargo.toml': '[package]\nname = {{name}}',
    'starter/benches/a.rs': LIBTEST,
  });
  expect(paths).toEqual([]);
});

test('reads only so much of a large workspace, and the packages with benchmarks first', async () => {
  const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)));
  const { paths, reads } = await find({
    ...many(500, (index) => [`${index}/Cargo.toml`, manifest()]),
    ...many(300, (index) => [`z/z/benches/${index}.rs`, LIBTEST]),
    'z/z/Cargo.toml': manifest(),
  });
  expect(paths).toHaveLength(300);
  expect(reads).toBeLessThanOrEqual(160);
});

test("both sides get the head's benchmarks and their helpers, but never the code under test", () => {
  const isShared = pathMatcher(
    sourcesOf(['a/benches/x/main.rs', 'benches/b.rs', 'perf/c.rs', 'src/lib.rs', 'old/lib.rs', 'fnv.rs']),
  );
  const shared = ['a/benches/common/mod.rs', 'a/benches/data.json', 'benches/b.rs', 'perf/c.rs'];
  const own = [
    'benches/Cargo.toml',
    'benches/Cargo.lock',
    'perf/d.rs',
    'src/lib.rs',
    'old/lib.rs',
    'a/src/lib.rs',
    'fnv.rs',
  ];
  expect([...shared, ...own].filter(isShared)).toEqual(shared);
  expect(sourcesOf(['**/*.rs'])).toEqual([]);
});
