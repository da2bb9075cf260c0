// Plants 20% more work in one benchmark of each suite in examples/harnesses, and leaves the other alone. Run it on an
// idle machine, after `npm run verify` has installed the harnesses:
//   node test/benchmarks/harnesses.mjs
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commit, inProject, perfbotRun, temporaryFolder } from './repository.mjs';

const SUITES = {
  go: 'go/mix.go',
  'google-benchmark': 'cpp/mix.cc',
  pytest: 'python/mix.py',
  hyperfine: 'shell/mix.sh',
};

const dir = temporaryFolder();
cpSync(inProject('examples/harnesses'), dir, { recursive: true });
const base = commit(dir);
const planted = Object.values(SUITES).map((path) => [
  path,
  readFileSync(join(dir, path), 'utf8').replace('10000', '12000'),
]);
const head = commit(dir, Object.fromEntries(planted));

const lines = Object.keys(SUITES).map((suite) => {
  const python = suite === 'pytest' ? ['--param', 'PYTHON=/usr/bin/python3'] : [];
  const { rows, seconds } = perfbotRun(dir, [
    '--base',
    base,
    '--head',
    head,
    '--suite',
    suite,
    '--sandbox',
    'process',
    ...python,
  ]);
  const [mix, count] = [/mix$/i, /count$/i].map((name) =>
    rows.find((row) => row.metric === 'time' && name.test(row.name)),
  );
  const shown = ({ verdict, ratio, interval, pairs }) =>
    `${verdict} ${ratio.toFixed(3)} (${interval.map((end) => end.toFixed(2)).join('-')}), ${pairs} rounds`;
  const isRight = mix.verdict === 'worse' && !['better', 'worse'].includes(count.verdict);
  return { suite, planted: shown(mix), untouched: shown(count), seconds: Math.round(seconds), isRight };
});
console.table(lines);
process.exitCode = lines.every(({ isRight }) => isRight) ? 0 : 1;
