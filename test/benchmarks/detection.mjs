// The detector's false alarms and recall on seeded series. node test/benchmarks/detection.mjs [SEED] [SERIES]
import { detectChanges } from '@perfbot/history';
import { NOISES, score } from '../../packages/history/samples/simulate.mjs';

const [seed = 1, count = 1000] = process.argv.slice(2).map(Number);
const percent = (share) => `${(100 * share).toFixed(1)}%`;

console.log('| Noise | False alarms | Steps found | Reports right | Creep found | Found after 4 rows |');
console.log('| --- | --: | --: | --: | --: | --: |');
const scores = Object.entries(NOISES).map(([name, noise]) => {
  const shares = score(detectChanges, noise, count, seed);
  console.log(`| ${[name, ...Object.values(shares).map(percent)].join(' | ')} |`);
  return shares;
});

const mean = (key) => scores.reduce((total, shares) => total + shares[key], 0) / scores.length;
console.log(`\nIn all: ${percent(mean('falseAlarms'))} false alarms, ${percent(mean('recall'))} of steps found.`);
if (mean('falseAlarms') > 0.03 || mean('recall') < 0.95) process.exitCode = 1;
