import type { Entry } from '../format.js';
import { excerpt } from '../format-error.js';
import { type Line, type Log, UNFINISHED } from '../log.js';
import { measure } from '../units.js';

const HEADING = /^benchmark name +samples +iterations +(mean|estimated|est run time)$/;
const RULE = /^-{40,}$/;
const DOTS = /^\.{40,}$/;
const TIME = String.raw`(\d[\d.,]{0,20}(?:e[-+]\d+)?) (ns|us|ms|s|m)`;
const COUNTS = new RegExp(String.raw`(?<!\S)\d{1,12} +\d{1,12}(?: +${TIME})?$`);
const MEAN = new RegExp(String.raw`(?<!\S)${TIME} +${TIME} +${TIME}$`);
const BARE_MEAN = new RegExp(String.raw`(?<!\S)${TIME}$`);
/** The columns of figures are as wide on any terminal. */
const FIGURES_WIDTH = 120;

export const isCatch2Heading = (text: string): boolean => HEADING.test(text);

/** Each test case or section has a banner: its names between two rules, its place, and a row of dots. */
export function readCatch2Console(log: Log): Entry[] {
  const banners = log.flatMap(({ text }, index) => {
    if (!DOTS.test(text)) return [];
    const near = log.slice(Math.max(0, index - 40), index);
    const [top, bottom] = near.flatMap((line, at) => (RULE.test(line.text) ? at : [])).slice(-2);
    if (top === undefined || bottom === undefined) return [];
    return { start: index - near.length + top, end: index + 1, path: pathOf(near.slice(top + 1, bottom)) };
  });
  return [{ end: 0, path: [] }, ...banners].flatMap(({ end, path }, index) => {
    const lines = log.slice(end, banners[index]?.start);
    const entries = readTable(lines).map((entry) => ({ ...entry, name: [...path, entry.name].join('/') }));
    const failure = lines.findIndex(({ text }) => text.endsWith(': FAILED:'));
    if (failure === -1) return entries;
    const reason = lines.slice(failure, failure + 3).map(({ text }) => text);
    const failed = { name: path.join('/'), failure: excerpt(reason.join(' ')) };
    if (!entries.some((entry) => 'failure' in entry)) return [...entries, failed];
    return entries.map((one) => ('failure' in one && one.failure === UNFINISHED ? { ...failed, name: one.name } : one));
  });
}

/** A section's name is indented by two. Any other line goes on with the name above. */
function pathOf(lines: Log): string[] {
  const path: string[] = [];
  for (const { text, indent } of lines)
    path.push(path.length === 0 || indent === (lines[0]?.indent ?? 0) + 2 ? text : unwrapped(path.pop() ?? '', text));
  return path;
}

/** Catch2 breaks a line at a space, at punctuation, or else within a long word, where it adds a hyphen. */
function unwrapped(start: string, rest: string): string {
  if (/\w{30}-$/.test(start.slice(-31))) return start.slice(0, -1) + rest;
  const isWithinWord = start === '' || /\S(?:::|[-/=])$/.test(start.slice(-3)) || /^<\w/.test(rest);
  return isWithinWord ? start + rest : `${start} ${rest}`;
}

/** A name may be wrapped, and what its benchmark prints may come before its counts and before its mean. */
function readTable(lines: Log): Entry[] {
  const entries: Entry[] = [];
  let table: { indent: number; width: number; isAnalysed: boolean } | null = null;
  let words: string[] = [];
  let awaited: 'name' | 'counts' | 'mean' = 'name';
  function end(outcome: { failure: string } | RegExpExecArray, line?: Line): void {
    const name = words.reduce(unwrapped, '');
    if ('failure' in outcome) entries.push({ name, ...outcome });
    else {
      const unit = outcome[2] === 'm' ? 'min' : (outcome[2] ?? '');
      entries.push({ name, line: line?.number, measures: [measure('time', outcome[1], unit)] });
    }
    [words, awaited] = [[], 'name'];
  }

  for (const line of lines) {
    const { text, indent } = line;
    if (HEADING.test(text)) {
      const isAnalysed = !text.endsWith('mean');
      table = { indent, width: text.indexOf('samples') - (isAnalysed ? 0 : 5), isAnalysed };
      [words, awaited] = [[], 'name'];
      continue;
    }
    if (/^={40,}$|: (?:FAILED|PASSED|SKIPPED|warning):$/.test(text)) table = null;
    if (!table || RULE.test(text)) continue;
    let rest = text;
    if (awaited === 'name') {
      if (indent !== table.indent) continue;
      words.push(text.slice(0, table.width).trim());
      rest = text.slice(table.width);
      if (rest === '') continue;
      awaited = 'counts';
    }
    const figures = rest.slice(-FIGURES_WIDTH);
    const failure = /Benchmark failed \((.*)\)/.exec(rest.slice(0, 1000))?.[1];
    const mean = (table.isAnalysed ? awaited === 'mean' && MEAN : BARE_MEAN) || null;
    const found = line.isOpen && !table.isAnalysed ? null : mean?.exec(figures);
    if (failure !== undefined) end({ failure: excerpt(failure) });
    else if (found) end(found, line);
    else if (COUNTS.test(figures)) awaited = 'mean';
  }
  if (awaited !== 'name') end({ failure: UNFINISHED });
  return entries;
}
