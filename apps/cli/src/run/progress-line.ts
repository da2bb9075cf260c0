import type { Progress } from '@perfbot/pipeline';
import { formatDuration } from '@perfbot/report';

const VERBS = {
  prepare: 'Preparing',
  fetch: 'Fetching',
  build: 'Building',
  compile: 'Compiling the benchmarks for',
  measure: 'Measuring',
  profile: 'Profiling',
};

export function progressLine({ step, subject, done, total, secondsLeft }: Progress): string {
  // A benchmark's name must not steer the terminal.
  const line = `${VERBS[step]} ${subject.replace(/\p{C}/gu, ' ')}`.trimEnd();
  if (total === 0) return line;
  return `${line} (${done + 1} of ${total}${secondsLeft === null ? '' : `, about ${formatDuration(secondsLeft)} left`})`;
}
