import { expect, test } from 'vitest';
import { applyRerun, parseComment } from './index.js';

function command(text: string) {
  const parsed = parseComment(`@perfbot ${text}`);
  if (parsed.kind !== 'command') throw new Error(JSON.stringify(parsed));
  return parsed.command;
}

const OLD = '\n```cs\nOld()\n```';
const NEW = '\n```ts\nnewer()\n```';
const EVERYTHING = `-arm -pr 1 --filter a --envvars A:1 -perf_events cycles -precise -self --disasm${OLD}`;

test.each([
  [EVERYTHING, '', EVERYTHING],
  [`-arm -intel --filter a${OLD}`, '-amd', `-amd --filter a${OLD}`],
  ['--filter a --envvars A:1 B:2', '--filter b --envvars B:3 -precise', '--filter b --envvars B:3 -precise'],
  ['--job dry --disasm', '--job long -m', '--job long --disasm --memory'],
  [OLD, NEW, NEW],
  [`--disasm${OLD}`, NEW, NEW],
  [OLD, '-suite io', '-suite io'],
  ['-suite io -param N=1', NEW, NEW],
  ['-suite a,b -param N=1 -config abc1234', '-suite a', '-suite a -param N=1 -config abc1234'],
  ['-param N=1 M=2 -config abc1234', '-param N=3 -config def5678', '-param N=3 -config def5678'],
  ['-pr 1 -at abc1234', '', '-pr 1'],
  ['-pr 1 -at abc1234', '-at def5678', '-pr 1 -at def5678'],
  ['-pr 1 -at abc1234', '-commits a,b', '-commits a,b'],
  ['-commits a,b', '-pr 2', '-pr 2'],
  ['-commits a,b', '-at abc1234', '-at abc1234'],
  ['-self', '-commits a,b', '-commits a,b'],
  ['-commits a...b', '-self', '-commit a -self'],
  ['bisect -commits a...b', '-arm', 'bisect -commits a...b -arm'],
])('%j, then rerun %j, is %j', (previous, next, expected) => {
  expect(applyRerun(command(previous), command(`rerun ${next}`))).toEqual(command(expected));
});
