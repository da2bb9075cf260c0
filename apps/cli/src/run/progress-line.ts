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

/** Where a line can't be rewritten, a command's output is shown this often. */
const OUTPUT_EVERY_MS = 5000;
/** So that a benchmark which is a moment late isn't called overdue. */
const GRACE_SECONDS = 5;
const COMMAND_LENGTH = 60;

const cut = (text: string, length: number): string => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
/** A benchmark's name or a build's output must not steer the terminal. */
const plain = (text: string): string => text.replace(/\p{C}/gu, ' ');

function progressLine({ step, subject, done, total, secondsLeft }: Progress): string {
  const line = `${VERBS[step]} ${plain(subject)}`.trimEnd();
  if (total === 0) return line;
  return `${line} (${done} of ${total} done${secondsLeft === null ? '' : `, about ${formatDuration(secondsLeft)} left`})`;
}

/** Prints each step and each of a build's commands, and under that the command's last line. */
export function progressPrinter(stream: Pick<NodeJS.WriteStream, 'write' | 'isTTY' | 'columns'>): {
  print(progress: Progress): void;
  end(): void;
} {
  let timer: NodeJS.Timeout | undefined;
  let last = '';

  function showLast(): void {
    timer = undefined;
    const line = `    ${cut(plain(last), (stream.columns || 120) - 5)}`;
    // With wrapping off, wide characters can't spill into a row that would stay.
    stream.write(stream.isTTY ? `\x1b[?7l\r\x1b[K${line}\x1b[?7h\r` : `${line}\n`);
  }
  function end(): void {
    clearTimeout(timer);
    if (stream.isTTY && last) stream.write('\x1b[K');
    [timer, last] = [undefined, ''];
  }
  function print({ output, ...progress }: Progress): void {
    if (output?.line) {
      last = output.line;
      timer ??= setTimeout(showLast, stream.isTTY ? 50 : OUTPUT_EVERY_MS).unref();
      return;
    }
    end();
    stream.write(`${output ? `  $ ${cut(plain(output.command), COMMAND_LENGTH)}` : progressLine(progress)}\n`);
    if (progress.secondsLeft === null) return;
    const overdue = (): unknown => stream.write('  This is taking longer than expected.\n');
    timer = setTimeout(overdue, 1000 * (progress.secondsLeft + GRACE_SECONDS)).unref();
  }
  return { print, end };
}
