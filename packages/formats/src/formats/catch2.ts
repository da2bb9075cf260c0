import type { Entry, Format } from '../format.js';
import { excerpt } from '../format-error.js';
import { type Log, UNFINISHED } from '../log.js';
import { measure } from '../units.js';
import { isCatch2Heading, readCatch2Console } from './catch2-console.js';

const ROOT = /^<Catch(?:2TestRun)?[ >]/;
const TAG = /^<(\/?\w+)/;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

const isXml = (log: Log): boolean => log.some(({ text }) => ROOT.test(text));

export const catch2: Format = {
  name: 'catch2',
  log: {
    recognises: (log) => isXml(log) || log.some(({ text }) => isCatch2Heading(text)),
    read: (log) => (isXml(log) ? readXml(log) : readCatch2Console(log)),
  },
};

function attributeOf(tag: string, name: string): string | undefined {
  const value = new RegExp(` ${name}="([^"]*)"`).exec(tag)?.[1];
  return value?.replace(/&(lt|gt|amp|quot|apos);/g, (_, entity: string) => ENTITIES[entity] ?? '');
}

/** Catch2 gives each tag a line, so what a crash has cut short can be read as far as it goes. */
function readXml(log: Log): Entry[] {
  const entries: Entry[] = [];
  let path: string[] = [];
  let running: string | undefined;
  let before = 0;
  function end(outcome: (name: string) => Entry): void {
    if (running !== undefined) entries.push(outcome(running));
    running = undefined;
  }
  const fail = (failure: string): void => end((name) => ({ name, failure }));

  for (const [index, { text, number }] of log.entries()) {
    const tag = TAG.exec(text)?.[1];
    const own = tag && attributeOf(text, 'name');
    const amount = tag === 'mean' ? attributeOf(text, 'value') : undefined;
    if (tag === 'TestCase') [path, before] = [[own ?? ''], entries.length];
    else if (tag === 'Section') path.push(own ?? '');
    else if (tag === '/Section') path.pop();
    else if (tag === 'BenchmarkResults' && own !== undefined) {
      fail(UNFINISHED);
      running = [...path, own].join('/');
    } else if (amount) end((name) => ({ name, line: number, measures: [measure('time', amount, 'ns')] }));
    else if (tag === 'failed') fail(excerpt(attributeOf(text, 'message') ?? 'It failed.'));
    else if (tag === 'FatalErrorCondition') fail(excerpt(log[index + 1]?.text ?? UNFINISHED));
    else if (tag === 'OverallResult' && attributeOf(text, 'success') === 'false') {
      fail('Its test case failed.');
      if (!entries.slice(before).some((entry) => 'failure' in entry))
        entries.push({ name: path[0] ?? '', failure: 'The test case failed.' });
    }
  }
  fail(UNFINISHED);
  return entries;
}
