import { Lexer } from 'marked';
import { describe, expect, test } from 'vitest';
import { emptyCommand } from './command.js';
import { type Command, LIMITS, parseComment } from './index.js';

const options = { extraTags: ['Big_Box', 'big', 'lab-2', 'memory'], repository: 'acme/lib' };
const parse = (line: string) => parseComment(`@perfbot ${line}`, options);
const refusalOf = (line: string) => {
  const parsed = parse(line);
  return parsed.kind === 'refusal' ? parsed.error : `not refused: ${JSON.stringify(parsed)}`;
};

describe('arguments', () => {
  test.each<[string, Partial<Command>]>([
    ['', {}],
    ['-arm --RERUN', { action: 'rerun', targets: [['arm64']] }],
    ['cancel.', { action: 'cancel' }],
    ['cancel 3', { action: 'cancel', runs: [3] }],
    ['Cancel runs #3, 4 and 5. -arm', { action: 'cancel', runs: [3, 4, 5], targets: [['arm64']] }],
    ['cancel all', { action: 'cancel' }],
    ['cancel --all jobs', { action: 'cancel' }],
    ['rerun run 3 -pr 4', { action: 'rerun', runs: [3], pr: 4 }],
    ['status?', { action: 'status' }],
    ['bisect -commits v1..v2', { action: 'bisect', commits: ['v1...v2'] }],
    ['rerun --help', { action: 'help' }],
    ['-h', { action: 'help' }],

    ['AMD64 -x86_64 --x64', { targets: [['x64']] }],
    [
      '-linux_x86_64 -X86_64_Linux -x86_64_amd',
      {
        targets: [
          ['linux', 'x64'],
          ['x64', 'amd'],
        ],
      },
    ],
    [
      '-win_arm -osx_aarch64',
      {
        targets: [
          ['windows', 'arm64'],
          ['macos', 'arm64'],
        ],
      },
    ],
    ['-ubuntu24_azure_milano -alpine3.20', { targets: [['ubuntu2404', 'azure', 'milan'], ['alpine320']] }],
    ['-arm, -intel,amd', { targets: [['arm64'], ['intel'], ['amd']] }],
    ['\u2014arm\u202f\u2212intel\u3000\u2011amd\u200b', { targets: [['arm64'], ['intel'], ['amd']] }],
    ['`-arm -intel`', { targets: [['arm64'], ['intel']] }],
    ['-arm <!-- -amd --> -intel <br>', { targets: [['arm64'], ['intel']] }],
    ['-big_box_linux -big_arm -LAB–2', { targets: [['big_box', 'linux'], ['big', 'arm64'], ['lab-2']] }],
    ['-memory --memory', { targets: [['memory']], harnessArguments: ['--memory'] }],

    ['pr 42 arm', { pr: 42, targets: [['arm64']] }],
    ['--PR=#42', { pr: 42 }],
    ['-pr#42 -pr = 42', { pr: 42 }],
    ['-pr https://github.com/Acme/lib/pull/42/files#diff-1', { pr: 42 }],
    ['-pr acme/lib#42', { pr: 42 }],
    ['-at 9F2C1AB', { at: '9f2c1ab' }],
    ['-at https://github.com/acme/lib/pull/4/commits/9f2c1ab', { at: '9f2c1ab' }],
    [
      '-commits Fix/One, v1.2 ,HEAD^;main~2 -arm',
      { commits: ['Fix/One', 'v1.2', 'HEAD^', 'main~2'], targets: [['arm64']] },
    ],
    ['-commits=a…b', { commits: ['a...b'] }],
    ['-commits https://github.com/acme/lib/compare/v1...v2', { commits: ['v1...v2'] }],
    ['-commit https://github.com/acme/lib/commit/abc1234 arm', { commits: ['abc1234'], targets: [['arm64']] }],
    ['-commit A VS B intel', { commits: ['A', 'B'], targets: [['intel']] }],
    ['-commits A vs. Previous', { commits: ['A~1', 'A'] }],
    ['-commits A,A~1', { commits: ['A~1', 'A'] }],
    ['-commit A^2 vs A^2^', { commits: ['A^2^', 'A^2'] }],
    ['-commits A~1,A^^,A~10', { commits: ['A~10', 'A^^', 'A~1'] }],
    ['-commits A~1,A,A~2', { commits: ['A~1', 'A', 'A~2'] }],
    ['-commits A,B~1', { commits: ['A', 'B~1'] }],
    ['-commits A^,A^2', { commits: ['A^', 'A^2'] }],

    ['-suite Parse, io arm -suite io', { suites: ['Parse', 'io'], targets: [['arm64']] }],
    ['-suite', {}],
    ['-param n=1,SIZE:2, FLAGS="-O2,x=1" LIST=a,b', { params: { n: '1', SIZE: '2', FLAGS: '-O2,x=1', LIST: 'a,b' } }],
    ['-config=9F2C1AB', { config: '9f2c1ab' }],
    ['--filter *A_b_c* _D_ -arm -f *E*', { filters: ['*A_b_c*', '_D_', '*E*'], targets: [['arm64']] }],
    ['—filter “*a, b*” ‘*c d*’ „*e*“ `*f g*` ```*h*```', { filters: ['*a, b*', '*c d*', '*e*', '*f g*', '*h*'] }],
    ['--filter="*a b*","*c*"', { filters: ['*a b*', '*c*'] }],
    ['--filter *A*, *B<T,U>*', { filters: ['*A*', '*B<T,U>*'] }],
    ['--filter \\*A\\_B\\*', { filters: ['*A_B*'] }],
    ['--filter *P(s:"a")* "*Q(s: "b")*" "*R\\"*"', { filters: ['*P(s:"a")*', '*Q(s: "b")*', '*R"*'] }],
    ['--envVars Aa:B:c, D="e f" G: H:1,I_j:2,k', { env: { Aa: 'B:c', D: 'e f', G: '', H: '1', I_j: '2,k' } }],
    ['--envvars=NODE_OPTIONS:--max-lazy constructor:1', { env: { NODE_OPTIONS: '--max-lazy', constructor: '1' } }],
    ['profile -precise --Self', { profile: true, precise: true, self: true }],
    ['--profiler arm', { profile: true, targets: [['arm64']] }],
    ['-perf_events cycles, L1-dcache-loads:u', { profile: true, perfEvents: ['cycles', 'L1-dcache-loads:u'] }],

    [
      '--DISASM arm -iterationcount=50',
      { harnessArguments: ['--disasm', '--iterationCount', '50'], targets: [['arm64']] },
    ],
    ['-j short -m -m', { harnessArguments: ['--job', 'short', '--memory'] }],
    ['-r net9.0 --join true --runtimes net10.0', { harnessArguments: ['--runtimes', 'net9.0', 'net10.0', '--join'] }],
    ['--profiler EP', { harnessArguments: ['--profiler', 'EP'] }],
  ])('%s', (line, expected) => {
    expect(parse(line)).toEqual({
      kind: 'command',
      command: { ...emptyCommand(), ...expected },
      line: expect.any(String),
      unreadCommands: 0,
    });
  });
});

describe('a refusal names the word and the fix', () => {
  test.each([
    ['-interl', '`-interl`', 'Did you mean `-intel`?'],
    ['-linux_gneoa', '`-linux_gneoa`', '`-linux_genoa`'],
    ['-linux-x64', '`-linux-x64`', '`-linux_x64`'],
    ['-lab-3', '`-lab-3`', '`-lab-2`'],
    ['-ubuntu', '`-ubuntu`', '`-ubuntu2404`'],
    ['cancle', '`cancle`', '`cancel`'],
    ['disasm', '`disasm`', '`--disasm`'],
    ['#42', '`#42`', '`-pr #42`'],
    ['abc1234', '`abc1234`', '`-commit abc1234`'],
    ['*Parse*', '`*Parse*`', '`--filter *Parse*`'],
    ['-arm thanks', '`thanks`', 'Prose goes'],
    ['__proto__', '`__proto__`', 'Prose goes'],
    ['-constructor', '`-constructor`', '`help` lists'],
    ['stop', '`stop`', 'Did you mean `cancel`?'],
    ['--abort', '`--abort`', 'Did you mean `cancel`?'],
    ['retry', '`retry`', 'Did you mean `rerun`?'],
    ['--env A:1', '`--env`', 'Did you mean `--envvars`?'],
    ['--fliter a', '`--fliter`', 'Did you mean `--filter`?'],
    ['-graviton', '`-graviton`', 'Did you mean `-graviton2`?'],
    ['-commits a...a~3', 'older commit', '`-commits a~3...a`'],
    ['-x64_arm', '`-x64_arm`', '`-x64 -arm64`'],
    ['-intel_genoa', '`intel` and `genoa`', 'two targets'],
    ['-windows_debian12', '`windows` and `debian12`', 'two targets'],
    ['cancel #3', '`cancel 3`', '`cancel -pr 3`'],
    ['status 3', 'takes no number', 'Remove `3`'],
    ['cancel all 3', '`all`', 'Keep one'],
    ['rerun 3 4', 'one run', 'Keep one'],
    ['cancel run -arm', '`cancel` and `run`', 'Keep one'],
    ['cancel rerun', '`cancel` and `rerun`', 'Keep one'],
    ['-pr -arm', '`-pr`', '`-pr 123`'],
    ['-pr 0', '`0`', '`-pr 123`'],
    ['-pr 1e3', '`1e3`', '`-pr 123`'],
    ['-pr 1 -pr 2', '`1` and `2`', 'Keep one'],
    ['-pr https://github.com/other/lib/pull/1', '`other/lib`', '`acme/lib`'],
    ['-at main', '`main`', 'hash'],
    ['-at 9f2c1ab -commit main', '`-at` and `-commits`', 'Keep one'],
    ['-commits a,--upload-pack', '`--upload-pack`', 'branches'],
    ['-commits "a b"', '`a b`', 'branches'],
    ['-commits a...', '`a...`', 'one range'],
    ['-commits a...b,c', '`a...b`', 'one range'],
    ['-commit a vs', '`vs`', 'abc1234 vs main'],
    ['-commit previous', '`previous`', 'abc1234 vs previous'],
    ['-self -commits a,b', '`-self`', 'Keep one'],
    ['-suite ../x', '`../x`', '`-suite parsing`'],
    ['-suite\n```js\nbench()\n```', '`-suite`', '`-suite parsing`'],
    ['--filter "*a --envvars "A:1"', '`"*a --envvars "A:1"`', 'quote'],
    ['--filter "--cli"', '`--cli`', "can't start"],
    ['--filter a\u001bb', '`a\ufffdb`', 'control character'],
    ['--hide @options.rsp', '`@options.rsp`', "can't start"],
    ['-param N', '`N`', '`-param LEVEL=9`'],
    ['-param N=1 N=2', '`1` and `2`', 'Keep one'],
    ['-config main', '`main`', '`-config 9f2c1ab`'],
    ['--envvars Name', '`Name`', 'a colon'],
    ['--envvars "-e:1"', '`-e:1`', 'a colon'],
    ['--envvars __proto__:1', '`__proto__:1`', 'a colon'],
    ['--envvars A:1 A:2', '`1` and `2`', 'Keep one'],
    ['-perf_events $(id)', '`$(id)`', 'cycles,instructions'],
    ['-precise=no', '`-precise`', 'Remove `=no`'],
    ['--iterationCount many', '`many`', 'whole number'],
    ['--job quick', '`quick`', 'Short'],
    ['--job dry -j long', '`dry` and `long`', 'Keep one'],
    ['--corerun /tmp/corerun', '`--coreRun`', 'path'],
    ['-a out', '`--artifacts`', 'path'],
  ])('%s', (line, word, fix) => {
    expect(refusalOf(line)).toContain(word);
    expect(refusalOf(line)).toContain(fix);
  });
});

test.each(['-xyzzy', '--verbose', '-trace', '-riscv', '-linux_sparc', '-q', 'and', 'it', 'some', 'please', '--log'])(
  'nothing is near %s, so nothing is offered',
  (word) => {
    expect(refusalOf(word)).toMatch(/option\. (`help` lists them all|Prose goes on the lines below the command)\.$/);
  },
);

describe("BenchmarkDotNet's options", () => {
  const JS = "\n```js\nbench('a', () => 1);\n```";

  test.each(['--iterationCount 5', '-m', '--job quick', '--profiler EP', '\n--disasm'])(
    '%j is not for JavaScript',
    (words) => {
      expect(refusalOf(words + JS)).toMatch(
        /^`-.*` is an option of BenchmarkDotNet, for C#, and the snippet is JavaScript/,
      );
    },
  );

  test('are offered only where they can be used', () => {
    expect(refusalOf('--iterationCont 5\n```cs\nx\n```')).toContain('Did you mean `--iterationCount`?');
    expect(refusalOf(`--iterationCont 5${JS}`)).not.toContain('Did you mean');
  });

  test('may be for a suite beside the snippet', () => {
    expect(parse(`--disasm -suite dotnet${JS}`)).toMatchObject({ command: { harnessArguments: ['--disasm'] } });
  });
});

test.each([
  ['targets', LIMITS.targets, '', '-debian#'],
  ['commits', LIMITS.commits, '-commits', 'v#'],
  ['suites', LIMITS.suites, '', '-suite s#'],
  ['filters', LIMITS.filters, '--filter', 'f#'],
  ['parameters', LIMITS.params, '-param', 'P#=1'],
  ['variables', LIMITS.variables, '--envvars', 'V#:1'],
  ['perf events', LIMITS.perfEvents, '-perf_events', 'e#'],
])('%s are accepted up to their limit', (what, limit, option, item) => {
  const line = (length: number) => [option, ...Array.from({ length }, (_, n) => item.replace('#', `${n}`))].join(' ');
  expect(parse(line(limit)).kind).toBe('command');
  expect(refusalOf(line(limit + 1))).toContain(`${what}: the limit is ${limit}.`);
});

test.each(['@maintainer', 'a`@maintainer`<img>``', '"[x](y) ` **b**"', `\`${'@a '.repeat(1000)}`])(
  'the word %# stays inside a code span',
  (word) => {
    const error = refusalOf(word);
    const outside = Lexer.lexInline(error).filter(({ type }) => type !== 'codespan');
    expect(outside.map(({ raw }) => raw).join('')).toMatch(/^[A-Za-z ,.?]+$/);
    expect(error.length).toBeLessThan(250);
  },
);
