import type { Amount, Entry, Measure } from '../format.js';
import { type Log, whyUnread } from '../log.js';
import { measure } from '../units.js';

/** `Instructions:  1735 (No change)` of iai, and `Instructions:  1735|1733  (+0.1%)` of Gungraun. */
const COUNT = /^([A-Za-z][\w +/-]{0,40}): +(\d[\d.]*|N\/A)(\||$| +\()/;
const FIRST_COUNT = /^(?:Instructions: {2,}\d+(?:$| +\()|[A-Za-z][\w +/-]{0,40}: +\d[\d.]*\|(?:N\/A|\d[\d.]*) +\()/;
/** A target, a group and a function, then the id of a case, and then its arguments. */
const HEADING = /^(\w+(?:::\w+){2,}(?: \w+(?=:|$))?)(?:$|[: ])/;
const TOOL = /^=+ ([A-Z-]+) =+$/;
const COUNTING_TOOLS = ['CALLGRIND', 'CACHEGRIND'];

export const isIaiLine = (text: string): boolean => FIRST_COUNT.test(text);

/** What Valgrind counted for iai, or for Gungraun, which was called Iai-Callgrind. */
export function readIai(log: Log, target: string | null): Entry[] {
  if (!log.some(({ text }) => isIaiLine(text))) return [];
  const entries: Entry[] = [];
  // iai and the first Iai-Callgrind have any name, right above its counts.
  const hasBaselines = log.some(({ text }) => isIaiLine(text) && text.includes('|'));
  const hasHeadings = hasBaselines && log.some(({ text }) => HEADING.test(text));
  let [name, tool, above, isOwn] = ['', '', '', true];
  let current: Entry | null = null;
  for (const line of log) {
    const { text } = line;
    const [, label, amount, after] = COUNT.exec(text) ?? [];
    const heading = hasHeadings ? HEADING.exec(text)?.[1] : label === 'Instructions' ? above : undefined;
    above = HEADING.exec(text)?.[1] ?? text;
    if (heading !== undefined) {
      name = target && heading.startsWith(`${target}::`) ? heading.slice(target.length + 2) : heading;
      [tool, isOwn, current] = ['', true, null];
    }
    const announced = TOOL.exec(text)?.[1];
    if (announced) [tool, isOwn] = [announced, true];
    // Each process and thread may have its own counts before the total, and a comparison repeats another case's.
    else if (/^(?:## |Comparison with )/.test(text)) isOwn = text === '## Total';
    if (!label || !name || !isOwn || amount === 'N/A' || (!hasHeadings && !current && heading === undefined)) continue;

    if (!current) {
      current = { name, line: line.number, measures: [] };
      entries.push(current);
    }
    if (line.isOpen && !after) entries.splice(-1, 1, { name, failure: whyUnread(line) });
    else if ('measures' in current) current.measures.push(countOf(label, amount, tool, current.measures));
  }
  return entries;
}

export function countOf(label: string, amount: Amount, tool: string, earlier: Measure[]): Measure {
  const own = label.toLowerCase();
  const isPlain = tool === '' || (COUNTING_TOOLS.includes(tool) && !earlier.some(({ metric }) => metric === own));
  // Hits of a cache fall with less work and rise with better locality, so alone they tell nothing.
  const direction = /^(?:l[12l]|ram) (?:data )?(?:hits|accesses)$|rate/.test(own) ? null : 'smaller';
  // iai takes a calibration run off its counts, which may wrap around below zero.
  const count = Number(amount) >= 2 ** 63 ? 0 : amount;
  return measure(isPlain ? own : `${tool.toLowerCase()} ${own}`, count, own.endsWith('bytes') ? 'B' : '', direction);
}
