// How long 1,000 series of 1,000 points take to check, whole and for recent changes only.
import { detectChanges } from '@perfbot/history';
import { NOISES, seeded, withSteps } from '../../packages/history/samples/simulate.mjs';

const LIMIT_SECONDS = 2;
const random = seeded(1);
const noises = Object.values(NOISES);
const all = Array.from({ length: 1000 }, (_, series) => withSteps(random, noises[series % noises.length], 1000).values);

function time(name, options) {
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  const changes = all.reduce((count, values) => count + detectChanges(values, options).length, 0);
  const seconds = (performance.now() - started) / 1000;
  const cpuSeconds = process.cpuUsage(cpu).user / 1e6;
  console.log(`${name}: ${seconds.toFixed(2)} s (${cpuSeconds.toFixed(2)} s of CPU), ${changes} changes`);
  return seconds;
}

if (time('The last 50 rows', { recent: 50 }) > LIMIT_SECONDS) process.exitCode = 1;
time('All rows', {});
