import { expect, test } from 'vitest';
import { decodeText, readPattern, readResults } from './index.js';

const printed = (text: string) => decodeText(Buffer.from(text, 'latin1'));

test("stray bytes in a command's output leave its numbers alone", () => {
  expect(readPattern(printed('\xff\xd8 noise\nGröße: took 12 ms'), 'took (.+)')).toMatchObject([{ value: 12e6 }]);
});

test.each(['took 12 µs', 'took 12µs', 'took 1\u00a0200 ms'])('%j in Windows-1252 gives no number', (line) => {
  for (const pattern of ['took (\\d+)', '(\\d+)\\D*$'])
    expect(() => readPattern(printed(line), pattern, { unit: 'ms' })).toThrow('is not UTF-8');
});

test("a harness's unit in Windows-1252 is refused", () => {
  expect(() => readResults(printed('parse  time: [1.0 µs 1.5 µs 2.0 µs]\n'))).toThrow('is not UTF-8');
});
