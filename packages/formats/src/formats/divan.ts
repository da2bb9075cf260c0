import type { Entry } from '../format.js';
import { type Log, whyUnread } from '../log.js';
import { measure } from '../units.js';
import { failureIn } from './rust-panic.js';

const HEADING = /\sfastest +│ slowest +│ median +│ mean +│/;
const BRANCH = /^([│ ]*)[├╰]─ /;
const TIME = /^([\d.]+) (\S+)$/;
const LEVEL_WIDTH = 3;

export const isDivanLine = (text: string): boolean => HEADING.test(text);

/** Divan's tree, whose leaves are rows such as `├─ name  1.1 µs │ 9.4 µs │ 1.2 µs │ 1.3 µs │ 100 │ 800`. */
export function readDivan(log: Log): Entry[] {
  const first = log.findIndex(({ text }) => isDivanLine(text));
  if (first === -1) return [];
  const entries: Entry[] = [];
  const path: string[] = [];
  const failure = failureIn(log);
  for (const line of log.slice(first)) {
    const [branch, trunk = ''] = BRANCH.exec(line.text) ?? [];
    if (branch === undefined) continue;
    const [start = '', slowest, median = '', ...rest] = line.text.slice(branch.length).split('│');
    const words = start.trim().split(/ +/);
    const isIgnored = words.at(-1) === '(ignored)';
    const isLeaf = Boolean(slowest?.trim());
    const depth = Math.round((line.indent - (log[first]?.indent ?? 0) + trunk.length) / LEVEL_WIDTH);
    path.splice(Math.max(0, depth), path.length, words.slice(0, isLeaf ? -2 : isIgnored ? -1 : undefined).join(' '));

    const name = path.join('/');
    const [, amount, unit] = TIME.exec(median.trim()) ?? [];
    if (isIgnored) entries.push({ name, skip: 'It is ignored.' });
    else if (unit && rest.length > 0)
      entries.push({ name, line: line.number, measures: [measure('time', amount, unit)] });
    else if (isLeaf) entries.push({ name, failure: whyUnread(line) });
    // A benchmark's name is printed before it runs, and a group's with empty columns.
    else if (slowest === undefined) entries.push({ name, failure });
  }
  return entries;
}
