import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { inProject, temporaryFolder } from '../../repository.mjs';

const here = (file) => readFileSync(inProject(`test/benchmarks/accuracy/rust/${file}`));
const FILE = 'benches/kinds.rs > ';
const KINDS = ['tiny', 'arithmetic', 'strings', 'allocation', 'maps', 'parsing', 'sorting', 'memory'];

export const CRATE = {
  '.cargo/config.toml':
    '[source.crates-io]\nreplace-with = "debian"\n[source.debian]\ndirectory = "/usr/share/cargo/registry"\n',
  'Cargo.toml': `[package]\nname = "subject"\nversion = "0.1.0"\nedition = "2021"
[dev-dependencies]\ncriterion = "*"\n[[bench]]\nname = "kinds"\nharness = false\n`,
};

let builds;

/** A checkout's program, as `cargo bench` builds it. All checkouts share the dependencies. */
export function stockProgram(checkout) {
  builds ??= temporaryFolder();
  const program = join(builds, basename(checkout));
  if (existsSync(program)) return program;
  const cargo = (...args) =>
    execFileSync('cargo', [...args, '--quiet', '--target-dir', join(builds, 'target')], {
      cwd: checkout,
      encoding: 'utf8',
    });
  // Cargo goes by dates, and would take the last checkout's build for this one's.
  cargo('clean', '--release', '--package', 'subject');
  const messages = cargo('bench', '--no-run', '--bench', 'kinds', '--message-format=json');
  copyFileSync(/"executable":"([^"]+)"/.exec(messages)[1], program);
  return program;
}

/** Criterion saves a baseline on the base, and compares the head with it. The verdict is the one that it prints. */
function stock({ machine, checkouts, names }) {
  const [base, head] = checkouts.map(stockProgram);
  const home = temporaryFolder();
  const bench = (program, ...args) =>
    execFileSync('taskset', ['--cpu-list', machine.cores.join(), program, '--bench', '--noplot', ...args], {
      env: { ...process.env, CRITERION_HOME: home },
      encoding: 'utf8',
      stdio: 'pipe',
    });
  return names.map((name) => {
    const [kind, started] = [name.replace(FILE, ''), performance.now()];
    bench(base, '--save-baseline', 'before', `^${kind}$`);
    const printed = bench(head, '--baseline', 'before', `^${kind}$`);
    const seconds = (performance.now() - started) / 1000;
    const [before, change] = ['before', 'change'].map((folder) =>
      JSON.parse(readFileSync(join(home, kind, folder, 'estimates.json'))),
    );
    const { point_estimate: estimate, confidence_interval: interval } = change.mean;
    return {
      name,
      ratio: 1 + estimate,
      interval: [1 + interval.lower_bound, 1 + interval.upper_bound],
      verdict: { regressed: 'worse', improved: 'better' }[/Performance has (\w+)/.exec(printed)?.[1]] ?? 'same',
      base: (before.slope ?? before.mean).point_estimate,
      seconds,
    };
  });
}

export const rust = {
  inProcesses: true,
  names: KINDS.map((kind) => FILE + kind),
  filesFor: (units) => ({
    ...CRATE,
    'src/lib.rs': here('work.rs'),
    'src/units.rs': String(units),
    'benches/kinds.rs': here('kinds.rs'),
  }),
  argumentsFor: (names) => names.flatMap((name) => ['--filter', name]),
  peers: { criterion: stock },
};
