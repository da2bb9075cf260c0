import { expect, test } from 'vitest';
import { emptyCommand } from './command.js';
import { parseComment } from './index.js';

const CODE = "bench('a', () => 1);";
const BLOCK = `\`\`\`js\n${CODE}\n\`\`\``;
const snippet = { language: 'javascript', code: CODE };

test.each([
  ['-arm\n--filter *Parse*', '-arm --filter *Parse*'],
  ['\r\n-arm\r\n  -intel\r\n\r\n--filter parse format\r\nIs it faster?', '-arm -intel --filter parse format'],
  ['\n\u2014filter “it is slow”', '--filter "it is slow"'],
  ['\n`--filter *A*`', '--filter *A*'],
  ['\n-commits a,b', '-commits a,b'],
  ['\n-commit abc1234 vs previous', '-commit abc1234 vs previous'],
  ['\n-suite size -param N=1', '-suite size -param N=1'],
  ['\nCancel', 'cancel'],
  ['\n--filter from -suite a', '--filter from -suite a'],
  ['\n--filter *A* # only the parser\n-arm (the slow one)', '--filter *A* -arm'],
  ['\n`-arm` `-intel`', '-arm -intel'],
  ['\nfilter *A*\npr #12', '--filter *A* -pr 12'],
  ['--filter a\nrerun -arm', 'rerun -arm --filter a'],
  ['\nlinux_arm intel', '-linux_arm -intel'],
  ['--filter *A* \\\n  *B* \\\n  -arm', '--filter *A* *B* -arm'],
  ['-commits v1,\nv2, v3', '-commits v1,v2,v3'],
])('%j is read as one line', (lines, line) => {
  const { command } = parseComment(`@perfbot ${line}`);
  expect(command).not.toEqual(emptyCommand());
  expect(parseComment(`@perfbot ${lines}`).command).toEqual(command);
});

test.each([`\n${BLOCK}`, ` ${BLOCK}`, `\n\n${CODE}`, ` \\\n${BLOCK}`])('the snippet follows them in %j', (rest) => {
  expect(parseComment(`@perfbot\n-arm${rest}`)).toMatchObject({ command: { targets: [['arm64']], snippet } });
});

test('a phrase takes them too', () => {
  const phrases = [{ words: 'test size', suite: 'size' }];
  expect(parseComment('test size, please\n-arm', { phrases })).toMatchObject({
    command: { suites: ['size'], targets: [['arm64']] },
  });
});

test.each([
  '- arm\n- intel',
  '- --filter now takes globs\n- `--memory`',
  '* -arm',
  '-faster parsing\n-fewer allocations',
  '-memory usage dropped',
  '-5% would be good',
  '---',
  '-- Ann',
  '\u2014Ann',
  '--filter is broken, I think',
  "--filter didn't help",
  '`--filter` broke yesterday',
  '-arm was slower last time',
  'arm regressed yesterday',
  'run it twice',
  'arm - slow\nintel -5%',
  '--jitless made things worse',
  'filter *really* helps',
  '--filter *A* was too narrow for this',
  'Help!',
  '> --filter *Old*',
  '<!--\n-arm\n-->',
  '```text\n--filter *Old*\n-arm\n```',
  '```diff\n-self\n+other\n```',
  'Before:\n\n    --filter *Old*',
  'I tried\n--filter before, and it failed',
])('%j is prose', (prose) => {
  expect(parseComment(`@perfbot\n${prose}`)).toMatchObject({ command: emptyCommand(), line: '' });
});

test('a line of the snippet is no option', () => {
  const code = "bench('a', () => {\n  return 1\n  -self\n});";
  expect(parseComment(`@perfbot\n${code}`)).toMatchObject({ command: { self: false, snippet: { code } } });
});

test.each([
  ['--fliter parse format', 'Did you mean `--filter`?'],
  ['-interl', 'Did you mean `-intel`?'],
  ['-riscv', '`-riscv` is not a known'],
  ['-pr abc', '`-pr` needs'],
  ['--filter "*Open', 'never closed'],
  ['-suite io on arm', 'mixes options and prose'],
  ['--filter *A* please', 'mixes options and prose'],
  ['```\n--filter *A*\n```', 'stands apart'],
  ['stop', 'Did you mean `cancel`?'],
  ['rerun -amr', 'Did you mean `-arm`?'],
  ['Only these:\n--filter *Parse*', '`--filter *Parse*` stands apart'],
  [`${BLOCK}\n-arm`, '`-arm` stands apart'],
])('%j is refused, not dropped', (lines, error) => {
  expect(parseComment(`@perfbot\n${lines}`)).toEqual({ kind: 'refusal', error: expect.stringContaining(error) });
});
