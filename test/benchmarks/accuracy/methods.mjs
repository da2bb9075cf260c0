// Each method compares the base with one head, and gives a row for each name: verdict, ratio, interval and seconds.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { criticalT, judgeLogRatio, mean, STANDARD_RULE, variance } from '@perfbot/stats';
import { inProject, perfbotRun, temporaryFolder } from '../repository.mjs';

/** Node core's default. */
const ALTERNATING_LAUNCHES = 30;

function perfbot({ subject, env }, change, names) {
  const out = temporaryFolder();
  const lines = names.map((name) => `bench('${name}', (call) => call(), { setup: WORK.${name} });`);
  writeFileSync(join(out, 'work.js'), ["import { WORK } from './work.mjs';", ...lines].join('\n'));
  const sides = ['--base', subject.base, '--head', subject.heads.get(change)];
  const { rows } = perfbotRun(
    subject.dir,
    [...sides, '--snippet', join(out, 'work.js'), '--sandbox', 'docker', '--out', out],
    env,
  );

  // Each row's line in the log follows the one before by the time that it took.
  const log = readFileSync(join(out, 'log.txt'), 'utf8').split('\n');
  const ends = rows.map(({ name }) => log.findIndex((line) => line.includes(`  ${name}: time `)));
  const secondsAt = (line) => Number.parseFloat(log[line]);
  return rows.map((row, index) => ({
    ...row,
    seconds: secondsAt(ends[index]) - secondsAt(ends[index - 1] ?? ends[0] - 1),
  }));
}

function launch({ cores }, peer, checkout, name) {
  const script = inProject('test/benchmarks/accuracy/peer-launch.mjs');
  const args = ['--cpu-list', cores.join(), process.execPath, '--expose-gc', script, peer, checkout, name];
  return JSON.parse(execFileSync('taskset', args, { encoding: 'utf8', env: { PATH: process.env.PATH } }));
}

/** No peer has a verdict, so each gets perfbot's bounds, on Welch's 95% interval of its own samples. */
function welch(base, head) {
  const [a, b] = [base, head].map((side) => side.variance / side.mean ** 2);
  const degrees = Math.round((a + b) ** 2 / (a ** 2 / (base.count - 1) + b ** 2 / (head.count - 1)));
  const margin = criticalT(Math.min(1000, degrees), 0.05) * Math.sqrt(a + b);
  const logRatio = Math.log(head.mean / base.mean);
  const ends = [logRatio - margin, logRatio + margin];
  return { verdict: judgeLogRatio(ends, STANDARD_RULE), ratio: Math.exp(logRatio), interval: ends.map(Math.exp) };
}

function peer(measureSides) {
  return (setting, change, names) => {
    const { subject } = setting;
    const checkouts = [subject.base, subject.heads.get(change)].map(subject.checkOut);
    return names.map((name) => {
      const start = performance.now();
      return { name, ...welch(...measureSides(setting, checkouts, name)), seconds: (performance.now() - start) / 1000 };
    });
  };
}

const baseThenHead = (harness) =>
  peer((setting, checkouts, name) => checkouts.map((one) => launch(setting, harness, one, name)));

const alternating = peer((setting, checkouts, name) => {
  const rounds = Array.from({ length: ALTERNATING_LAUNCHES }, () =>
    checkouts.map((one) => launch(setting, 'loop', one, name).mean),
  );
  return checkouts
    .map((_, side) => rounds.map((round) => round[side]))
    .map((times) => ({ mean: mean(times), variance: variance(times) / times.length, count: times.length }));
});

export const METHODS = { perfbot, tinybench: baseThenHead('tinybench'), mitata: baseThenHead('mitata'), alternating };
