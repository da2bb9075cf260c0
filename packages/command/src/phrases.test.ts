import { expect, test } from 'vitest';
import { parseComment } from './index.js';

const phrases = [
  { words: 'test linker perf', suite: 'linker' },
  { words: 'Test linker perf', suite: 'twin' },
  { words: 'test linker', suite: 'short' },
  { words: 'run perf', suite: 'all' },
  { words: '/bench c++', suite: 'native' },
  { words: '(( ))', suite: 'wordless' },
];
const parse = (body) => parseComment(body, { phrases });

test.each([
  ['test linker perf', { suites: ['linker', 'twin'] }],
  ['Looks good.\r\n\r\n@perfbot: TEST  linker-perf, please', { suites: ['linker', 'twin'], targets: [] }],
  ['test linker performance - soon', { suites: ['short'] }],
  ['@perfbot run perf', { suites: ['all'], profile: false }],
  ['- run perf\n- /bench C++\n```js\nbench();\n```', { suites: ['all', 'native'], snippet: null }],
  ['run perf –arm -param N=1', { suites: ['all'], targets: [['arm64']], params: { N: '1' } }],
])('%j starts %j', (body, command) => {
  expect(parse(body)).toMatchObject({ command: { action: 'run', ...command }, unreadCommands: 0 });
});

test.each([
  'We should test linker perf',
  '> test linker perf',
  '```\ntest linker perf\n```',
  '`test linker perf`',
  '<!--\ntest linker perf\n-->',
  '## Test linker perf',
  'run\nperf',
  'run perfectly',
  'bench c++',
  '/bench c#',
  '(( ))',
])('%j starts nothing', (body) => {
  expect(parse(body)).toEqual({ kind: 'none' });
});

test('a command wins over a phrase, and a mistake is not hidden by one', () => {
  expect(parse('run perf\n@perfbot status')).toMatchObject({ command: { action: 'status' }, unreadCommands: 1 });
  for (const body of ['run perf\n@perfbot -interl', 'run perf -interl']) {
    expect(parse(body)).toMatchObject({ error: expect.stringContaining('`-intel`') });
  }
});
