import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inProject, temporaryFolder } from '../../repository.mjs';
import { welch } from '../welch.mjs';

const PYTHON = '/usr/bin/python3';
const FILE = 'test_kinds.py';
const read = (file) => readFileSync(inProject(`test/benchmarks/accuracy/python/${file}`), 'utf8');
const KINDS = JSON.parse(/^KINDS = (.*)/m.exec(read(FILE))[1]);

/** A saved run of each side, and then `pytest-benchmark compare`, which has no verdict of its own. */
function stock({ machine, checkouts, names }) {
  const storage = temporaryFolder();
  const tests = names.map((name) => name.replace(' > ', '::'));
  const started = performance.now();
  for (const cwd of checkouts) {
    const pytest = [PYTHON, '-m', 'pytest', '--benchmark-autosave', `--benchmark-storage=${storage}`, ...tests];
    execFileSync('taskset', ['--cpu-list', machine.cores.join(), ...pytest], { cwd, stdio: 'pipe' });
  }
  const seconds = (performance.now() - started) / 1000 / names.length;

  const [base, head] = ['0001', '0002'].map((run) => {
    const csv = join(storage, `${run}.csv`);
    const compare = ['compare', run, '--columns=mean,stddev,rounds', `--csv=${csv}`];
    execFileSync(PYTHON, ['-m', 'pytest_benchmark', `--storage=${storage}`, ...compare], { stdio: 'pipe' });
    const rows = readFileSync(csv, 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(','));
    return tests.map((test) => {
      const [mean, deviation, count] = rows
        .find(([name]) => name === test)
        .slice(-3)
        .map(Number);
      return { mean, variance: deviation ** 2 / count, count };
    });
  });
  return names.map((name, index) => ({
    name,
    ...welch(base[index], head[index]),
    base: base[index].mean * 1e9,
    seconds,
  }));
}

export const python = {
  inProcesses: true,
  names: KINDS.map((kind) => `${FILE} > test_work[${kind}]`),

  filesFor: (units) => ({ [FILE]: read(FILE), 'work.py': read('work.py'), 'units.py': `COUNT = ${units}\n` }),

  argumentsFor: (names) => names.flatMap((name) => ['--filter', `*${/\[(\w+)/.exec(name)[1]}*`]),

  // The peer's Python, whatever else is on the path.
  env: { PATH: `/usr/bin:${process.env.PATH}` },

  peers: { 'pytest-benchmark compare': stock },
};
