import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mean, sum } from '@perfbot/stats';
import { inProject } from '../../repository.mjs';
import { summaryOf, welch } from '../welch.mjs';

const FILES = ['CMakeLists.txt', 'work.h', 'work.cc', 'kinds_benchmark.cc'];
const KINDS = ['tiny', 'arithmetic', 'fractions', 'strings', 'sorting', 'allocation', 'lookups', 'memory'];
const PREFIX = 'kinds > ';
/** The fewest that its compare.py takes without a warning. */
const REPETITIONS = 9;
/** For that script's alpha of 0.05, on both sides. */
const CRITICAL_Z = 1.96;

/** As SciPy has it for samples of this size: by the normal distribution, with a correction for continuity. */
function passesUTest(base, head) {
  const u = sum(base.flatMap((one) => head.map((other) => (1 + Math.sign(other - one)) / 2)));
  const pairs = base.length * head.length;
  return Math.abs(u - pairs / 2) - 0.5 > CRITICAL_Z * Math.sqrt((pairs * (base.length + head.length + 1)) / 12);
}

function build(checkout) {
  const folder = join(checkout, 'build');
  execFileSync('cmake', ['-S', checkout, '-B', folder, '-DCMAKE_BUILD_TYPE=Release']);
  execFileSync('cmake', ['--build', folder]);
  return join(folder, 'kinds');
}

/** Stock Google Benchmark, base and then head. A change is what the U test of its compare.py finds in the real times. */
function stock({ machine, checkouts, names }) {
  const programs = checkouts.map(build);
  return names.map((name) => {
    const options = [`filter=^${name.slice(PREFIX.length)}$`, `repetitions=${REPETITIONS}`, 'format=json'];
    const start = performance.now();
    const [base, head] = programs.map((program) => {
      const command = ['-c', machine.cores.join(), program, ...options.map((one) => `--benchmark_${one}`)];
      const { benchmarks } = JSON.parse(execFileSync('taskset', command, { encoding: 'utf8', stdio: 'pipe' }));
      return benchmarks.filter((run) => run.run_type === 'iteration').map((run) => run.real_time);
    });
    const { ratio, interval } = welch(summaryOf(base), summaryOf(head));
    const verdict = !passesUTest(base, head) ? 'same' : ratio > 1 ? 'worse' : 'better';
    return { name, verdict, ratio, interval, base: mean(base), seconds: (performance.now() - start) / 1000 };
  });
}

export const cpp = {
  inProcesses: true,
  names: KINDS.map((kind) => PREFIX + kind),

  filesFor: (units) => ({
    ...Object.fromEntries(FILES.map((file) => [file, readFileSync(inProject(`test/benchmarks/accuracy/cpp/${file}`))])),
    'units.cc': `extern const int units = ${units};\n`,
  }),

  argumentsFor: (names) => names.flatMap((name) => ['--filter', name]),

  peers: { 'U test': stock },
};
