import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyCommand } from './command.js';
import { formatCommand, parseComment } from './index.js';

test('a command is written as the manual would write it', () => {
  const command = { ...emptyCommand(), targets: [['linux', 'x64']], at: '9f2c1ab', filters: ['*A, B*'] };
  expect(formatCommand({ ...command, action: 'rerun' }, 'bot')).toBe(
    '@bot rerun -linux_x64 -at 9f2c1ab --filter "*A, B*"',
  );
});

test('every command that can be typed parses back from its line', () => {
  const awkward = fc.string({
    unit: fc.constantFrom(...'aA1*_ ,;.:=-–"\'“”`\\<>()~#@', '```', '<!--', '-->'),
    maxLength: 6,
  });
  const value = fc.oneof(
    awkward,
    awkward.map((text) => `"${text}"`),
    awkward.map((text) => `\`${text}\``),
  );
  const argument = fc.oneof(
    fc.constantFrom(
      'rerun',
      '-arm',
      '-linux_x86_64',
      '-pr 7',
      '-at abc1234',
      '-config abc1234',
      '-perf',
      '-precise',
      '-self',
      '-d',
      '-p EP',
    ),
    fc.constantFrom('-commit a vs previous', '-commits a..b', '-perf_events a,b', '--iterationCount 5'),
    fc
      .tuple(
        fc.constantFrom('--filter ', '--envvars K:', '-param K=', '-suite ', '-commit ', '--hide ', '--clrVersion '),
        value,
      )
      .map((parts) => parts.join('')),
  );
  fc.assert(
    fc.property(fc.array(argument, { maxLength: 4 }), (words) => {
      const parsed = parseComment(`@perfbot ${words.join(' ')}`);
      fc.pre(parsed.kind === 'command');
      const again = parseComment(formatCommand(parsed.command, 'perfbot'));
      expect(again.kind === 'command' ? again.command : again).toEqual({ ...parsed.command, snippet: null });
    }),
    { seed: 1, numRuns: 3000 },
  );
});
