// `node test/benchmarks/rust-layouts.mjs [BUILDS]`: compares builds of a crate that differ only in code that its small
// hot loops never run. Each is compared with the first, as Cargo builds them, and by perfbot. It needs `taskset`.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { median } from '@perfbot/stats';
import { CRATE, stockProgram } from './accuracy/rust/group.mjs';
import { commit, git, perfbotRun, temporaryFolder } from './repository.mjs';

const BUILDS = Number(process.argv[2] ?? 8);
const ROUNDS = 15;
const LOOPS = {
  sum: 'let mut sum = 0; for n in data { sum += std::hint::black_box(*n) as usize; } sum',
  scan: "data.iter().position(|n| *n == b'!' || *n > 200).unwrap_or(0)",
};
const names = Object.keys(LOOPS);

function filesFor(size) {
  const steps = Array.from({ length: 3 * size }, (_, index) => `n = std::hint::black_box(n ^ ${index + 1});`);
  const hot = names.map((name) => `#[inline(never)] pub fn ${name}(data: &[u8]) -> usize { ${LOOPS[name]} }`);
  const benches = names.map(
    (name) => `c.bench_function("${name}", |b| b.iter(|| subject::${name}(black_box(&[7; 2000]))));`,
  );
  return {
    ...CRATE,
    // Criterion's loop is generic, and so is optimised with the benchmarks.
    'Cargo.toml': `${CRATE['Cargo.toml']}[profile.bench.package."*"]\nopt-level = 0\n`,
    'src/lib.rs': `#[inline(never)] pub fn other(mut n: u32) -> u32 { ${steps.join(' ')} n }\n${hot.join('\n')}`,
    'benches/kinds.rs': `use criterion::*; fn all(c: &mut Criterion) { subject::other(black_box(1)); ${benches.join(' ')} }
      fn main() {
        let brief = std::time::Duration::from_millis(20);
        let c = Criterion::default().warm_up_time(brief).measurement_time(3 * brief).sample_size(10).nresamples(1001);
        all(&mut c.configure_from_args());
      }`,
  };
}

const [dir, checkouts, home] = [temporaryFolder(), temporaryFolder(), temporaryFolder()];
const commits = Array.from({ length: BUILDS }, (_, index) => commit(dir, filesFor(index + 1)));
const programs = commits.map((revision) => {
  git(dir, 'worktree', 'add', '--detach', join(checkouts, revision), revision);
  return stockProgram(join(checkouts, revision));
});

function timeOf(program, name) {
  const args = ['--cpu-list', '0', program, '--bench', '--noplot', '--output-format=bencher', name];
  const printed = execFileSync('taskset', args, {
    env: { ...process.env, CRITERION_HOME: home },
    encoding: 'utf8',
    stdio: 'pipe',
  });
  return Number(/bench: +([\d,]+)/.exec(printed)[1].replaceAll(',', ''));
}

const table = commits.slice(1).map((head, index) => {
  const { rows } = perfbotRun(dir, ['--sandbox', 'process', '--base', commits[0], '--head', head]);
  const cells = names.flatMap((name) => {
    const ratios = Array.from({ length: ROUNDS }, () => timeOf(programs[index + 1], name) / timeOf(programs[0], name));
    const { ratio, verdict } = rows.find((row) => row.name.endsWith(name));
    return [
      [`${name}, as Cargo builds it`, median(ratios).toFixed(3)],
      [`${name}, by perfbot`, `${ratio.toFixed(3)} ${verdict}`],
    ];
  });
  return Object.fromEntries(cells);
});
console.table(table);
